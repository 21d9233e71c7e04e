from django.apps import AppConfig


class MetricsConfig(AppConfig):
    name = "metrics"

    def ready(self) -> None:
        from annotator import signals
        from annotator.actions.labelling import PURPOSE_RULES, Rules
        from annotator.actions.layers import RECORD_LAYERS
        from annotator.jobs import job_kind
        from annotator.models import Purpose
        from metrics import idle_memory, log
        from metrics.counts import marking
        from metrics.gold import consensus, following, settling, workspace

        idle_memory.share_one_heap()
        signals.changes_saved.connect(log.record_changes)
        signals.changes_saved.connect(marking.after_saves)
        signals.worksheets_imported.connect(marking.mark_batches)
        signals.gold_changed.connect(marking.after_gold_change)
        signals.suggestions_stored.connect(marking.after_suggesting)
        signals.scheme_changed.connect(marking.after_scheme_change)
        job_kind(marking.JOB, "metrics.counts.recounting.run", "Counting finished work", keep=False)
        RECORD_LAYERS["log"] = "metrics.log.log_lines"

        signals.changes_saved.connect(settling.after_changes)
        signals.work_assigned.connect(settling.after_assigning)
        signals.changes_saved.connect(following.after_changes)
        signals.worksheets_imported.connect(following.after_other_work)
        signals.work_assigned.connect(following.after_other_work)
        signals.scheme_changed.connect(following.after_scheme_change)
        PURPOSE_RULES[Purpose.ADJUDICATION] = Rules(workspace.adjudication_extras, workspace.check_judging)
        PURPOSE_RULES[Purpose.CONSENSUS] = Rules(consensus.extras, consensus.check)
        PURPOSE_RULES[Purpose.TRAINING] = Rules(workspace.training_extras, workspace.check_training)
        job_kind("build-gold", "metrics.gold.building.run_build", "Gold by rule")
        job_kind("dictionary-precision", "metrics.gold.dictionary_check.run_check", "Dictionary precision", keep=False)
        job_kind(following.KIND, "metrics.gold.remaking.run_job", "Bringing the gold up to date", keep=False)
        job_kind("freeze-release", "metrics.gold.freezing.run_freeze", "Freezing a release")
        job_kind("write-release", "metrics.gold.freezing.run_write", "A release's file")
