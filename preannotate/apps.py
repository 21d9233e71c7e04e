from django.apps import AppConfig


class PreannotateConfig(AppConfig):
    name = "preannotate"

    def ready(self) -> None:
        from annotator.actions.projects import PRESETS
        from preannotate import presets

        PRESETS.update({name: presets.load_preset(name) for name in presets.NAMES})
