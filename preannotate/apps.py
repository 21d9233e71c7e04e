from typing import Any

from django.apps import AppConfig


class PreannotateConfig(AppConfig):
    name = "preannotate"

    def ready(self) -> None:
        from annotator import signals
        from annotator.actions.projects import PRESETS
        from annotator.db import NOT_BACKED_UP
        from annotator.jobs import job_kind
        from annotator.navigation import DESTINATIONS, PROJECT_TABS, Tab
        from annotator.queries.sources import SOURCE_CHECKS
        from annotator.queries.ways_picked import WAY_FINDERS
        from preannotate import presets, saved_models
        from preannotate.concepts import hooks as concept_hooks
        from preannotate.encoding import queue as encoding
        from preannotate.learning import hooks
        from preannotate.models.learning import DocumentVectors
        from preannotate.picking import hooks as picking_hooks
        from preannotate.queries.outside_models import is_uploaded_model_at_work
        from preannotate.queries.picks import ways_by_document

        PRESETS.update({name: presets.load_preset(name) for name in presets.NAMES})
        job_kind("suggest", "preannotate.actions.suggesting.run", "Pre-annotation")
        job_kind("refresh", "preannotate.actions.suggesting.run", "Newer suggestions", keep=False)
        job_kind("plan-refresh", "preannotate.actions.suggesting.plan_refresh", "Newer suggestions", keep=False)
        job_kind("read-dictionary", "preannotate.actions.uploads.run", "Reading a dictionary")
        job_kind("index-vocabulary", "preannotate.concepts.building.run", "Preparing a vocabulary", keep=False)
        job_kind("try-rule", "preannotate.actions.trials.run", "Trial of a rule")
        job_kind("learn", "preannotate.learning.jobs.learn", "Learning from finished work", keep=False)
        job_kind("encode", "preannotate.encoding.job.run", "Running the encoder", keep=False, heavy=True)
        job_kind("refresh-encoded", "preannotate.encoding.job.refresh", "Newer suggestions", keep=False)
        job_kind("pick", "preannotate.picking.job.run", "Choosing the next batch")
        job_kind("replay", "preannotate.learning.replaying.run", "Replaying finished work")
        job_kind(
            "ask-outside-model", "preannotate.outside.asking.run", "Asking an outside model", keep=False, outside=True
        )
        job_kind(saved_models.READ, "preannotate.saved_models.reading.run", "Reading a model")
        saved_models.job_kinds(saved_models.TRAIN, "preannotate.saved_models.training.run", "Training a model")
        saved_models.job_kinds(
            saved_models.TAG,
            "preannotate.saved_models.tagging.run",
            "Tagging texts",
            long=False,
            expires=saved_models.KEEP_TAGGINGS,
        )
        PROJECT_TABS.append(Tab(50, "suggestions", "Suggestions"))
        DESTINATIONS["concept search"] = "api-concept-search"
        DESTINATIONS["concept candidates"] = "api-candidates"
        DESTINATIONS["next batch"] = "next-batch"
        DESTINATIONS["offers"] = "api-offers"
        SOURCE_CHECKS.append(_has_sources)
        WAY_FINDERS.append(ways_by_document)
        hooks.connect()
        encoding.connect()
        NOT_BACKED_UP.add(DocumentVectors._meta.db_table)
        signals.project_created.connect(_give_sources)
        signals.documents_added.connect(_suggest)
        signals.documents_moved.connect(_suggest)
        signals.batches_restored.connect(_suggest)  # the sources may have changed meanwhile
        signals.scheme_changed.connect(_refresh)
        signals.new_work_wanted.connect(is_uploaded_model_at_work)
        concept_hooks.connect()
        picking_hooks.connect()


def _give_sources(project: Any, **_: Any) -> None:
    from preannotate.actions.sources import start_from_preset
    from preannotate.learning.actions import start_learner

    start_learner(project)
    start_from_preset(project)


def _has_sources(project: Any) -> bool:
    from preannotate.concepts import labels_with_ids
    from preannotate.learning.refining import has_examples
    from preannotate.models.learning import Unread

    if labels_with_ids(project.scheme):  # spans from a file get their ids, even if nothing suggests any
        return True
    sources = (project.sources.filter(enabled=True), project.outside_models.filter(enabled=True))
    return any(rows.exists() for rows in (*sources, Unread.objects.filter(project=project))) or has_examples(project)


def _suggest(project: Any, batches: Any, **_: Any) -> None:
    from preannotate.actions.suggesting import queue
    from preannotate.outside.actions import ask_all

    queue(project, batches)
    ask_all(project, batches)


def _refresh(project: Any, **_: Any) -> None:
    from preannotate.actions.rules import check_link_rules
    from preannotate.actions.sources import changing

    with changing(project):  # labels, their overlap rules and their ends shape the suggestions
        check_link_rules(project)
