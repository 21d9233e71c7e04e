from annotator import signals
from annotator.actions.labelling import PURPOSE_RULES, Rules
from annotator.jobs import job_kind
from annotator.models import Purpose
from metrics.gold import purposes, rechecking, settling


def connect() -> None:
    signals.changes_saved.connect(settling.after_changes)
    signals.work_assigned.connect(settling.after_assigning)
    signals.scheme_changed.connect(rechecking.after_scheme_change)
    PURPOSE_RULES[Purpose.ADJUDICATION] = Rules(purposes.adjudication_extras, purposes.check_judging)
    PURPOSE_RULES[Purpose.CONSENSUS] = Rules(purposes.consensus_extras, purposes.check_judging)
    PURPOSE_RULES[Purpose.TRAINING] = Rules(purposes.training_extras, purposes.check_training)
    job_kind("build-gold", "metrics.gold.building.run_build", "Gold by rule")
    job_kind("dictionary-precision", "metrics.gold.reviewing.run_check", "Dictionary precision", keep=False)
    job_kind(rechecking.KIND, "metrics.gold.rechecking.run", "Checking the gold against the labels", keep=False)
    job_kind("freeze-release", "metrics.gold.freezing.run_freeze", "Freezing a release")
    job_kind("write-release", "metrics.gold.freezing.run_write", "A release's file")
