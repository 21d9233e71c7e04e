class InputError(Exception):
    """Something that a person can fix. Pages, the API and commands all show the message as it is.

    `place` names the file and the line or document; `field` names the form or API field, where there is one.
    """

    def __init__(self, cause: str, *, place: str = "", field: str = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.place, self.field = cause, place, field
