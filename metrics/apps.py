from django.apps import AppConfig


class MetricsConfig(AppConfig):
    name = "metrics"

    def ready(self) -> None:
        from annotator import signals
        from annotator.jobs import job_kind
        from annotator.navigation import DESTINATIONS, PROJECT_TABS, Tab
        from annotator.queries.export_layers import RECORD_LAYERS
        from metrics import log
        from metrics.counts import marking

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

        PROJECT_TABS.append(Tab(10, "overview", "Overview"))
        PROJECT_TABS.append(Tab(30, "agreement", "Agreement", also=("figure-documents",)))
        PROJECT_TABS.append(Tab(40, "effort", "Effort"))
        DESTINATIONS["project at work"] = "overview"
        DESTINATIONS["figures of a batch"] = "batch-figures"
