"""Creates projects, and changes their details."""

from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.utils.text import slugify
from msgspec import to_builtins

from annotator import history, signals
from annotator.actions.versions import Versioned
from annotator.errors import InputError
from annotator.history.entries.settings import ProjectChanged, ProjectCreated
from annotator.models import Condition, Guidelines, Membership, Project, Role, User
from annotator.queries.projects import details_of
from annotator.text import Label
from annotator.text.preset import Preset
from annotator.text.scheme_checks import completed
from annotator.vocabularies import with_checked_ties

PRESETS: dict[str, Preset] = {}  # filled by the app that ships them
_TITLES = {"language": "language", "lookups": "look-up links"}  # of the details, in History


@transaction.atomic
def create_project(
    author: User | None,
    *,
    name: str = "",
    slug: str = "",
    preset: str = "",
    labels: Sequence[Label] = (),
    language: str = "",
    as_published: bool = False,
) -> Project:
    if preset and preset not in PRESETS:
        raise InputError(f"There is no preset called “{preset}”. Choose from: {', '.join(PRESETS)}.", field="preset")
    if as_published and not preset:
        raise InputError("Choose the study to run again: this needs a preset.", field="as_published")
    if holder := Project.objects.filter(slug=slug).first():
        deleted = " It was deleted, but can still be restored, so choose another name." if holder.deleted_at else ""
        raise InputError(f"There is already a project at “{slug}”.{deleted}", field="slug")
    start = PRESETS.get(preset) or Preset(title=slug, description="", language="en", labels=())
    if not (name := name or start.title):
        raise InputError("Give the project a name.", field="name")
    own = [with_checked_ties(Project(), label.as_new()) for label in labels if not label.merged_into]
    project = Project.objects.create(
        slug=slug or _free_slug(name),
        name=name,
        preset=preset,
        language=language or start.language,
        scheme=completed([*start.labels, *own]),
        lookups=to_builtins(list(start.lookups)),
        as_published=as_published,
        default_condition=start.published_condition if as_published else Condition.ASSISTED,
    )
    Guidelines.objects.create(project=project, text=start.guidelines, author=author)
    if author:
        Membership.objects.create(project=project, user=author, role=Role.LEAD)
    history.record(project, ProjectCreated(preset, as_published))
    signals.project_created.send(Project, project=project)
    return project


def _free_slug(name: str) -> str:
    stem = slugify(name)[:50] or "project"
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in candidates if not Project.objects.filter(slug=slug).exists())


def versioned_details(project: Project) -> Versioned:
    return Versioned(project, "details", lambda: details_of(Project.objects.get(id=project.id)))


@transaction.atomic
def update_project(project: Project, **details: object) -> Project:
    project.refresh_from_db(fields=["name", "language", "lookups"])
    before = details_of(project)
    for name, value in details.items():
        setattr(project, name, value)
    project.save(update_fields=list(details))
    if (after := details_of(project)) != before:
        settings = [title for name, title in _TITLES.items() if after[name] != before[name]]
        new_name = project.name if project.name != before["name"] else ""
        history.record(project, ProjectChanged(before["name"], new_name, settings))
    return project
