from django.apps import AppConfig


class MetricsConfig(AppConfig):
    name = "metrics"

    def ready(self) -> None:
        from annotator import signals
        from annotator.actions.exporting import RECORD_LAYERS
        from annotator.jobs import job_kind
        from metrics import idle, log
        from metrics.counts import marking
        from metrics.gold import wiring

        idle.share_one_heap()
        signals.changes_saved.connect(log.record_changes)
        signals.changes_saved.connect(marking.after_saves)
        signals.worksheets_imported.connect(marking.mark_batches)
        signals.gold_changed.connect(marking.after_gold_change)
        signals.scheme_changed.connect(marking.after_scheme_change)
        job_kind(marking.JOB, "metrics.counts.recounting.run", "Counting finished work", keep=False)
        RECORD_LAYERS["log"] = "metrics.log.log_lines"
        wiring.connect()
