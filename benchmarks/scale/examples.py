"""What to put in the routes' addresses, queries and bodies. A route that needs none of these needs no line here."""

import re
from typing import Any

from django.db.models import Max, QuerySet
from msgspec import to_builtins

from annotator.actions import links, people
from annotator.models import ApiToken, Assignment, Batch, Gold, Link, Project, Question, StoredDocument, User, Worksheet
from annotator.queries.deleted import deleted_batches, deleted_projects
from annotator.queries.guidelines import current_guidelines
from annotator.text.layers import layers_of
from benchmarks.support.installation import PASSWORD
from curation.corrections.workspace import revisions
from curation.models import CorrectionPreview, ReleaseFile, ReviewItem, StoredDoubt
from metrics.figures import catalogue

# Backups cannot run inside a transaction, and are timed as commands. Single sign-on needs another server.
LEFT_OUT = re.compile(r"backup|link/.*/restore|sign-on")
SEARCH = ("", "?q=a", "?q=zzyzx")  # nearly everything, and nothing
QUERIES = {
    **dict.fromkeys(("PROJECT/documents/", "API/documents/", "PROJECT/gold/documents/", "API/my/work/"), SEARCH),
    **dict.fromkeys(("PROJECT/suggestions/terms/", "API/terms/"), SEARCH),
    **dict.fromkeys(("PROJECT/compare/", "API/compare/"), ("", "?show=disagreements")),
    **dict.fromkeys(("API/my/precedents/", "API/concepts/"), ("?q=cancer",)),
    "API/concordance/": ("?q=zzyzx", "?q=in:gold&limit=1"),
    **dict.fromkeys(("API/concordance/lines.csv", "PROJECT/documents/lines.csv"), ("?q=batch:1",)),
    "API/concepts/search/": ("?q=cancer&label=1",),
    "API/labels/{label_id}/merge/": ("?into=2",),
    "PROJECT/settings/labels/{label_id}/": ("", "?into=2"),
}


def variants(project: Project) -> list[str]:
    """Addresses that `addresses` and QUERIES do not reach."""
    dashboards = [f"PROJECT/{one.address}" for family in catalogue.FAMILIES.values() for one in family]
    word = StoredDocument.objects.of(project).earliest("id").text.split()[0]
    searches = [word, f"{word[:2]}*", "/[0-9]+ m?g/", "in:work is:exact", "concept:none"]
    searches += [
        f'{kind.replace("span", "label")}:"{own[0].name}"' for kind, own in project.scheme.of_kind.items() if own
    ]
    return [
        *(f"API/figures/{name}/" for name in catalogue.all_figures()),
        *(
            f"{page}?layer={layer}"
            for layer in layers_of(project.scheme)[1:]
            for page in (*dashboards, "PROJECT/compare/")
        ),
        *(f"{route}?q={search}" for search in searches for route in ("PROJECT/documents/", "API/concordance/")),
    ]


def addresses(project: Project, lead: User) -> dict[str, list[Any]]:
    """For each parameter, the values to try."""
    rows: dict[str, QuerySet[Any]] = {
        "assignment_id": Assignment.objects.of(project).filter(user=lead),
        "correction_id": project.corrections.all(),
        "document_id": StoredDocument.objects.of(project).filter(gold__uncorrected__isnull=False),
        "file_id": ReleaseFile.objects.filter(release__project=project),
        "link_id": project.invitations.all(),
        "member_id": project.memberships.exclude(user=lead),
        "pick_id": project.picks.all(),
        "model_id": project.outside_models.filter(saved=None),
        "preview_id": CorrectionPreview.objects.filter(project=project, user=lead),
        "question_id": Question.objects.filter(worksheet__batch__project=project, worksheet__user=lead),
        "release_id": project.releases.all(),
        "review_id": project.reviews.all(),
        "saved_id": project.saved_models.all(),
        "item_id": ReviewItem.objects.of(project),
        "upload_id": project.uploads.all(),
        "token_id": ApiToken.objects.filter(user=lead),
    }
    return {name: [found.latest("id").id] for name, found in rows.items()} | {
        "slug": [project.slug],
        "person_id": [lead.id, people.create_user(f"someone in {project.slug}").id],
        "number": [1, deleted_batches(project).latest("id").number],
        "name": ["agreement-by-label", deleted_projects(lead).latest("id").slug],
        "label_id": [project.scheme.labels[0].id],
        "secret": [links.make_link(Link.Kind.PASSWORD, user=lead).split("/")[-2]],
        "job_id": _latest_of_each_kind(project.jobs.all()),
        "source_id": _latest_of_each_kind(project.sources.all()),
        "term_id": [project.added_terms.latest("id").id, project.muted_terms.latest("id").id],
    }


def _latest_of_each_kind(rows: QuerySet[Any]) -> list[int]:
    return [latest for _, latest in rows.values_list("kind").annotate(Max("id")).order_by("kind")]


def bodies(project: Project, lead: User) -> dict[str, dict[str, Any]]:
    """For the routes that change something. Bytes are sent as a file."""
    label, other = project.scheme.labels[:2]
    sheet = Worksheet.objects.of(project).filter(user=lead, state="finished").latest("id")
    submit = {"id": "once", "worksheet": sheet.id, "kind": "submit", "revision": sheet.revision}
    term, rule = {"term": "new term", "label": label.id}, {"name": "new", "label": label.name, "pattern": "new"}
    clearing = {"q": "in:gold batch:1", "action": "clear"}
    every_batch = list(Batch.objects.of(project).values_list("number", flat=True))
    newcomer = people.create_user(f"simulated newcomer to {project.slug}", simulated=True)
    idle = people.create_user(f"simulated idler in {project.slug}", simulated=True)
    people.add_member(project, idle)
    corrected, gold = Gold.objects.of(project).corrected().values_list("pk", "annotations").latest("pk")
    stored, named = (to_builtins(one.spans[0]) for one in (gold, project.scheme.named(gold)))
    item = ReviewItem.objects.of(project).latest("id").id
    removal = {"id": "once", "worksheet": corrected, "kind": "edit", "edits": [{"before": stored}]}
    removal["revision"] = revisions([corrected])[corrected]
    return {
        "api/v1/me/password/": {"current": PASSWORD, "password": f"another {PASSWORD}"},
        "api/v1/me/email/": {"current": PASSWORD, "email": "lead@example.com"},
        "api/v1/me/tokens/": {"name": "new"},
        "api/v1/people/": {"username": "new"},
        "api/v1/projects/": {"preset": project.preset},
        "API/guidelines/": {"text": "New guidelines."},
        "API/labels/": {"name": "New label"},
        "API/labels/{label_id}/merge/": {"into": other.id},
        "API/members/": {"username": newcomer.username},
        "API/uploads/": {"files": b"one text"},
        "API/assignments/": {"batches": every_batch, "people": [idle.username], "per_document": None},
        "API/assignments/{assignment_id}/sync/": {"changes": [submit], "want": [sheet.id + 1], "overview": True},
        "API/assignments/{assignment_id}/candidates/": {
            "worksheet": sheet.id,
            "spans": [{"start": 0, "end": 1, "label": label.id}],
        },
        "API/assignments/{assignment_id}/satisfaction/": {"score": 4},
        "API/my/guidelines/": {"version": current_guidelines(project).id},
        "API/questions/": {"worksheet": sheet.id, "start": 0, "end": 1, "text": "Why?"},
        "API/dictionary-uploads/": {"files": b"one term", "label": label.id},
        "API/rule-files/": {"file": f'[[rule]]\nname = "new"\nlabel = "{label.name}"\npattern = "new"'.encode()},
        "API/learner/": {"mode": "frozen"},
        "API/learner/background/": {"background": False},
        "API/learner/layers/": {"layers": False},
        "API/learner/encoder/": {"name": "/no/such/folder"},  # nothing is downloaded
        "API/refill/": {"people": [idle.username]},
        "API/model-uploads/": {"file": b"no model"},
        "API/models/{saved_id}/": {"suggests": True},
        "API/models/{saved_id}/taggings/": {"texts": ["a text"], "wait": 0},
        "API/evaluations/": {"files": b"one text"},
        "PROJECT/suggestions/learner/models/{saved_id}/suggests/": {"suggests": True},
        "API/outside-models/": {"name": "new", "kind": "spacy", "model": "unused", "enabled": False},
        "API/gold/adjudications/": {"adjudicators": [idle.username]},
        "API/gold/corrections/": {"changes": [{"document": corrected, "edits": [{"before": named}]}]},
        "API/gold/documents/{document_id}/sync/": {"changes": [removal], "want": [corrected], "overview": True},
        "API/gold/doubts/": {"doubts": [StoredDoubt.objects.of(project).latest("score").id], "verdict": "dismiss"},
        "API/gold/documents/{document_id}/candidates/": {"worksheet": corrected, "spans": [stored]},
        "API/reviews/": {"of": str(project.reviews.latest("id").annotator), "order": "random"},
        "API/reviews/{review_id}/documents/{item_id}/": {"verdict": "accept"},
        "API/reviews/{review_id}/sync/": {"want": [item], "overview": True},
        "API/reviews/{review_id}/candidates/": {"worksheet": item, "spans": []},
        "API/gold/misses/": {"phrases": [project.missed_phrases.filter(verdict="")[0].id], "verdict": "gap"},
        "API/gold/releases/": {"name": "new"},
        "PROJECT/suggestions/types/remove/": {"table": "types", "key": "T047"},
        **{f"{where}/labels/{{label_id}}/move/": {"by": 1} for where in ("API", "PROJECT/settings")},
        **{f"{where}/questions/{{question_id}}/answer/": {"answer": "Yes."} for where in ("API", "PROJECT")},
        **dict.fromkeys(("API/concordance/previews/", "PROJECT/documents/previews/"), clearing),
        **{route: {"q": "unassigned"} for route in ("API/concordance/batches/", "PROJECT/documents/batch/")},
        **dict.fromkeys(("API/added-terms/", "PROJECT/suggestions/added/new/"), term),
        **dict.fromkeys(("API/muted-terms/", "PROJECT/suggestions/muted/new/"), term),
        **dict.fromkeys(("API/rules/", "API/rules/{source_id}/", "API/rule-trials/"), rule),
    }
