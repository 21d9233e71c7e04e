from django.apps import AppConfig


class MetricsConfig(AppConfig):
    name = "metrics"

    def ready(self) -> None:
        from annotator import signals
        from annotator.jobs import job_kind
        from annotator.queries.export_layers import RECORD_LAYERS
        from metrics import idle_memory, log
        from metrics.counts import marking

        idle_memory.share_one_heap()
        signals.changes_saved.connect(log.record_changes)
        signals.changes_saved.connect(marking.after_saves)
        signals.worksheets_imported.connect(marking.mark_batches)
        signals.batches_restored.connect(marking.mark_batches)
        signals.gold_changed.connect(marking.after_gold_change)
        signals.suggestions_stored.connect(marking.after_suggesting)
        signals.scheme_changed.connect(marking.after_scheme_change)
        job_kind(marking.JOB, "metrics.counts.recounting.run", "Counting finished work", keep=False)
        RECORD_LAYERS["log"] = "metrics.log.log_lines"
        job_kind("verify", "metrics.verifying.run_verify", "Check of every worksheet against its log")
