from django.apps import AppConfig


class MetricsConfig(AppConfig):
    name = "metrics"

    def ready(self) -> None:
        from annotator import signals
        from annotator.actions.exporting import RECORD_LAYERS
        from metrics import log

        signals.changes_saved.connect(log.record_changes)
        RECORD_LAYERS["log"] = "metrics.log.log_lines"
