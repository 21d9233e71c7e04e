"""What can be exported. It stands apart from `exports`, so that adding a layer at start-up loads no format."""

DOCUMENT_LAYERS = ("annotations", "suggestions", "gold")
RECORD_LAYERS: dict[str, str] = {}  # from the apps above: the dotted path of a function (project, batches, names)
