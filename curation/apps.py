from django.apps import AppConfig


class CurationConfig(AppConfig):
    name = "curation"

    def ready(self) -> None:
        from annotator import signals
        from annotator.actions.saving import PURPOSE_CHECKS
        from annotator.jobs import job_kind
        from annotator.models import Purpose
        from annotator.navigation import DESTINATIONS, DOCUMENT_PANELS, HOME_PANELS, PROJECT_TABS, Tab
        from annotator.queries.assignable import ALSO_MET
        from annotator.queries.workspace import PURPOSE_EXTRAS, PURPOSE_RESULTS
        from curation import training
        from curation.adjudication import consensus, workspace
        from curation.concordance import backlog
        from curation.corrections import log, rebuilding, writing
        from curation.gold import by_adjudicators, following
        from curation.review import feedback, starting, verdicts
        from curation.review.workspace import notes_on_sent_back
        from curation.scores import SCORES
        from metrics.figures import catalogue
        from metrics.verifying import REPLAYS
        from preannotate.saved_models import job_kinds

        signals.changes_saved.connect(by_adjudicators.after_changes)
        signals.work_assigned.connect(by_adjudicators.after_assigning)
        signals.changes_saved.connect(following.after_changes)
        signals.worksheets_imported.connect(following.after_other_work)
        signals.batches_restored.connect(following.after_other_work)
        signals.work_assigned.connect(following.after_other_work)
        signals.scheme_changed.connect(following.after_scheme_change)
        signals.gold_replaced.connect(rebuilding.lay_corrections_again)
        signals.documents_moved.connect(starting.after_moving)
        backlog.connect()
        writing.corrected.connect(verdicts.after_correction)
        ALSO_MET.append(feedback.reviewed_by)
        PURPOSE_EXTRAS[Purpose.LABEL] = notes_on_sent_back
        REPLAYS.append(log.differences)
        PURPOSE_EXTRAS[Purpose.ADJUDICATION] = workspace.adjudication_extras
        PURPOSE_CHECKS[Purpose.ADJUDICATION] = workspace.check_judging
        PURPOSE_EXTRAS[Purpose.CONSENSUS] = consensus.extras
        PURPOSE_CHECKS[Purpose.CONSENSUS] = consensus.check
        PURPOSE_EXTRAS[Purpose.TRAINING] = training.extras
        PURPOSE_RESULTS[Purpose.TRAINING] = training.result
        PURPOSE_CHECKS[Purpose.TRAINING] = training.check
        job_kind("build-gold", "curation.gold.by_rule.run_build", "Gold by rule")
        job_kind(
            "dictionary-precision", "curation.dictionary_check.checking.run_check", "Dictionary precision", keep=False
        )
        job_kind(following.KIND, "curation.gold.remaking.run_job", "Bringing the gold up to date", keep=False)
        job_kind("hand-out-adjudication", "curation.adjudication.job.run", "Handing out an adjudication")
        job_kind("correct-gold", "curation.corrections.correcting.run_job", "Correcting the gold")
        job_kind("undo-correction", "curation.corrections.undoing.run_job", "Undoing a correction")
        job_kind("find-doubts", "curation.doubts.job.run_job", "Looking for likely errors", keep=False, long=True)
        job_kind("index-words", "curation.concordance.indexing.run_job", "Indexing for the search", keep=False)
        job_kind("preview-correction", "curation.concordance.previews.run_job", "Previewing a correction")
        job_kind("freeze-release", "curation.releases.freezing.run_freeze", "Freezing a release")
        job_kind("write-release", "curation.releases.freezing.run_write", "A release's file")
        job_kinds("train-release-model", "curation.releases.training.run", "Training a model")
        job_kinds("evaluate", "curation.evaluation.job.run", "Testing on another corpus")

        PROJECT_TABS.append(Tab(55, "review-front", "Review", also=("documents",)))
        PROJECT_TABS.append(Tab(60, "gold", "Gold"))
        DESTINATIONS["after adjudicating"] = "gold-adjudication"
        DESTINATIONS["test on another corpus"] = "evaluations"
        DESTINATIONS["edit gold"] = "gold-edit"
        DOCUMENT_PANELS.append("curation.corrections.views.history_panel")
        DESTINATIONS["likely errors"] = "doubts"
        DESTINATIONS["correcting a corpus"] = "reviews"
        HOME_PANELS.append("curation.review.views.home_panels")
        catalogue.FAMILIES["Gold"] = (SCORES,)
        catalogue.ADVICE_WHEN_DONE.append("curation.advice.towards_a_release")
