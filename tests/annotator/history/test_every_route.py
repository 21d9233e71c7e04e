"""Every route of a lead or an admin is tried. One that is added anywhere is found here by itself.

If it needs a row or a body to change anything, give it one in `prepare`, in `bodies_of_pages` or in
benchmarks/scale/examples.py.
"""

import re
from collections import defaultdict
from itertools import chain, product

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client

from annotator.access import Access
from annotator.actions import answers, people, projects, regrouping, schemes
from annotator.actions.importing import ImportOptions, import_documents, undoing
from annotator.history.reading import Line
from annotator.jobs import run_job
from annotator.models import Assignment, Batch, HistoryEntry, Job, JobState, Question, Role
from annotator.queries.people import find_user
from annotator.text import Document, Label
from annotator.views.forms import Form
from benchmarks.scale.examples import LEFT_OUT, addresses, bodies
from benchmarks.scale.furnishing import LEAD, furnish
from benchmarks.scale.sizes import SIZES
from preannotate.actions import removing, types
from preannotate.queries.sources import removed
from tests.annotator.routes import ROUTES, level

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
NO_EXAMPLE = {
    "POST API/gold/documents/{document_id}/candidates/": "it only ranks concepts",
    "POST API/rule-trials/": "a trial saves nothing",
    "POST PROJECT/suggestions/rules/new/ try": "the same",
    "POST PROJECT/suggestions/rules/{source_id}/ try": "the same",
    "POST API/models/{saved_id}/taggings/": "tagging changes nothing",
    "POST PROJECT/suggestions/learner/models/{saved_id}/ try-model": "the same",
    "POST API/concordance/previews/": "a preview changes nothing",
    "POST PROJECT/documents/previews/": "the same",
    "POST PROJECT/documents/previews/{preview_id}/again/": "the same",
    "POST API/gold/documents/": "needs adjudicated gold whose work has changed: see tests/curation/gold",
    "POST PROJECT/gold/documents/": "the same",
}


def prepare():
    """A project with something for every route to change, its lead, and what to put in addresses."""
    size = SIZES["small"]._replace(imported=8, labelled=8, annotators=3)
    project = projects.create_project(None, slug="all", preset=size.preset)
    work = chain.from_iterable(map(size.work_of, range(size.annotators)))
    import_documents(project, work, ImportOptions(spans_as="annotations", batch_size=4), "work")
    list(furnish(project, size, 2))
    lead = find_user(LEAD)
    people.add_member(project, people.create_user("deputy", simulated=True), role=Role.LEAD)
    values = addresses(project, lead)
    import_documents(project, [Document("undone", "a text")], ImportOptions(), "undone")
    undoing.undo_import(project.uploads.latest("id"))
    import_documents(project, [Document("moved", "a text")], ImportOptions(), "moved")
    regrouping.gather(project, [Batch.objects.latest("id").documents.get().id])
    removing.delete_source(project.sources.filter(kind="rule").earliest("id"))
    [spare] = schemes.add_labels(project, [Label("Spare")])
    schemes.merge_label(project, spare.id, into=values["label_id"][0])
    [category] = schemes.add_labels(project, [Label("Relevant", kind="category")])
    answered = Question.objects.filter(worksheet__user=lead).earliest("id")
    answers.answer(project, answered, lead, answer="No.")
    with types.versioned_table(project).writing(lead):
        types.set_row(project, part="types", key="T191", label="")
    project.outside_models.update(enabled=True)  # its jobs are never run
    failed = {"project": project, "state": JobState.FAILED}
    clash = {"name": "clash", "files": [], "names_in_use": ["clash"]}
    batch = Assignment.objects.of(project).latest("id").batch
    jobs = [
        Job.objects.create(kind="read-dictionary", payload=clash, **failed),
        Job.objects.create(kind="suggest", batch=batch, **failed),
        Job.objects.create(kind="suggest", batch=batch, project=project),
    ]
    more = {
        "job_id": [job.id for job in jobs],
        "number": list(Batch.objects.of(project).values_list("number", flat=True)),
        "label_id": [spare.id, category.id],
        "question_id": [answered.id],
        "upload_id": list(project.uploads.values_list("id", flat=True)),
        "member_id": list(project.memberships.values_list("id", flat=True)),
        "removed_id": [removed(project).get().id],
    }
    return project, lead, {name: values.get(name, []) + more.get(name, []) for name in values | more}


def bodies_of_pages(project, api):
    """What each form of a page sends: mostly what its twin in the API does."""
    idle, term, rule = api["API/assignments/"]["people"], api["API/added-terms/"], api["API/rules/"]
    rule_form = {"form": "save", **rule, "label": project.scheme.labels[0].id}
    earliest_table = types.versioned_table(project).history().last()
    return {
        "projects/new/": [api["api/v1/projects/"]],
        "admin/people/": [api["api/v1/people/"]],
        "admin/people/{person_id}/": [{"form": "details", "username": "renamed", "is_active": "true"}],
        "PROJECT/questions/{question_id}/answer/": [{"answer": "Yes."}, {"form": "withdraw", "answer": "No."}],
        "PROJECT/batches/": [api["API/assignments/"] | {"per_document": ""}],
        "PROJECT/upload/": [api["API/uploads/"]],
        "PROJECT/team/": [{"form": "invite"}, {"form": "add", **api["API/members/"]}],
        "PROJECT/team/{member_id}/": [
            {"form": "remove"},
            {"form": "hand-on", "labelling_to": idle},
            {"form": "give", "to": idle},
        ],
        "PROJECT/settings/details/": [{"name": "Renamed", "language": "es"}],
        "PROJECT/settings/guidelines/": [api["API/guidelines/"]],
        "PROJECT/settings/labels/": [{"file": b"From a file"}],
        "PROJECT/settings/labels/new/": [api["API/labels/"]],
        "PROJECT/settings/labels/new/relation/": [{"name": "Treats"}, {"form": "file", "file": b"Causes"}],
        "PROJECT/settings/labels/new/group/": [
            {"name": "Design", "categories": "Trial"},
            {"form": "file", "file": b"Cohort"},
        ],
        "PROJECT/settings/labels/{label_id}/group/": [{"name": "Relevance"}],
        "PROJECT/settings/labels/{label_id}/": [
            {"name": "Renamed"},
            {"form": "merge", **api["API/labels/{label_id}/merge/"]},
            {"form": "unmerge"},
        ],
        "PROJECT/settings/delete/batches/": [{"batches": "1-2"}],
        "PROJECT/suggestions/sources/": [api["API/dictionary-uploads/"]],
        "PROJECT/suggestions/sources/{source_id}/": [
            {"form": "rename", "name": "Renamed"},
            {"form": "replace", **api["API/dictionary-uploads/"]},
        ],
        "PROJECT/suggestions/sources/{source_id}/change/": [{"enabled": "false", "priority": 1}],
        "PROJECT/suggestions/sources/uploads/{job_id}/resolve/": [{"same_name": "replace"}],
        **{f"PROJECT/suggestions/{page}/": [term] for page in ("terms", "added", "muted")},
        "PROJECT/suggestions/types/": [
            {"part": "types", "key": "T190", "label": ""},
            {"form": "earlier", "version": earliest_table.id},
        ],
        "PROJECT/suggestions/types/remove/": [{"part": "types", "key": "T191"}],
        "PROJECT/suggestions/rules/": [api["API/rule-files/"]],
        **{f"PROJECT/suggestions/rules/{one}/": [rule_form] for one in ("new", "{source_id}")},
        "PROJECT/suggestions/learner/": [api["API/learner/"], {"form": "make-model"}],
        "PROJECT/suggestions/learner/models/": [api["API/model-uploads/"]],
        "PROJECT/gold/releases/tests/": [api["API/evaluations/"]],
        "PROJECT/suggestions/learner/background/": [api["API/learner/background/"]],
        "PROJECT/suggestions/learner/layers/": [api["API/learner/layers/"]],
        "PROJECT/suggestions/learner/encoder/": [{"listed": api["API/learner/encoder/"]["name"]}],
        "PROJECT/suggestions/outside/": [api["API/outside-models/"]],
        "PROJECT/suggestions/outside/{model_id}/": [api["API/outside-models/"]],
        "PROJECT/agreement/thresholds/": [{"agreement": 70, "precision": 90}],
        "PROJECT/gold/adjudication/": [api["API/gold/adjudications/"]],
        "PROJECT/review/doubts/": [{"form": "search"}, {"form": "decide", **api["API/gold/doubts/"]}],
        "PROJECT/gold/dictionary/": [api["API/gold/misses/"]],
        "PROJECT/review/reviews/": [api["API/reviews/"]],
        "PROJECT/gold/releases/": [api["API/gold/releases/"]],
        "PROJECT/gold/releases/{release_id}/": [{"to": "brat"}, {"form": "make-model"}],
        "api/v1/people/{person_id}/": [{"is_superuser": True, "email": "new@example.org"}],
        "API/": [{"name": "Renamed"}],
        "API/labels/{label_id}/": [{"name": "Renamed", "colour": "slate"}],
        "API/category-groups/": [{"name": "Design", "categories": ["Trial"]}],
        "API/category-groups/{label_id}/": [{"name": "Relevance"}],
        "API/members/{member_id}/": [{"role": "lead", "group": "nurses"}],
        "API/members/{member_id}/imported-work/": [{"to": idle[0]}],
        "API/sources/{source_id}/": [{"enabled": False}],
        "API/dictionary-uploads/{job_id}/": [{"same_name": "keep-both"}],
        "API/type-table/": [{"types": {"T121": ""}}],
        "API/outside-models/{model_id}/": [{"timeout": 5}],
        "API/thresholds/": [{"agreement": 70}],
        "API/gold/releases/{release_id}/files/": [{"to": "brat"}],
    }


def send(client, method, path, body):
    """The response, whether the request wrote anything, and its entries. It is then undone."""
    files = {name: SimpleUploadedFile("new.csv", data) for name, data in body.items() if isinstance(data, bytes)}
    as_json = {"content_type": "application/json"} if path.startswith("/api/") and method != "get" and not files else {}
    latest, latest_job, writes = HistoryEntry.objects.latest("id").id, Job.objects.latest("id").id, []

    def watch(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if sql.startswith("INSERT") or (sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount):
            writes.append(sql)
        return result

    with transaction.atomic():
        with connection.execute_wrapper(watch):
            response = getattr(client, method)(path, body | files, **as_json)
        for job in Job.objects.filter(kind="import", id__gt=latest_job):  # an import is recorded when it is published
            run_job(job.id)
        lines = [Line.of(row) for row in HistoryEntry.objects.filter(id__gt=latest).select_related("user")]
        transaction.set_rollback(True)
    return response, bool(writes), lines


def test_every_change_and_download_of_a_lead_or_an_admin_is_recorded_in_their_name(db, monkeypatch):
    project, lead, values = prepare()
    api = bodies(project, lead)
    examples = {name: [body] for name, body in api.items()} | bodies_of_pages(project, api)
    client, forms, submits = Client(), set(), Form.submits
    client.force_login(lead)
    monkeypatch.setattr(Form, "submits", lambda form, action: forms.add(form.form_name) or submits(form, action))
    must_record, recorded, wrong = set(), defaultdict(list), []

    for route, view in ROUTES.items():
        name = route.replace("api/v1/projects/<slug:slug>/", "API/").replace("p/<slug:slug>/", "PROJECT/")
        name, is_api = PARAMETER.sub(r"{\1}", name), hasattr(view, "cls")
        choices = product(*(values.get(parameter, [0]) for parameter in PARAMETER.findall(route)))
        paths = ["/" + PARAMETER.sub("{}", route).format(*chosen) for chosen in choices]
        is_button = False
        for method in ("get", "post", "put", "patch", "delete") if is_api else ("get", "post"):
            if level(view, method) not in (Access.LEAD, Access.ADMIN) or LEFT_OUT.search(name):
                continue
            if is_api and not hasattr(view.cls, method):
                continue
            for body in [{}] if method == "get" else examples.get(name, [{}]):
                way_in = f"{method.upper()} {name} {body.get('form', '')}".strip()
                for path in paths:  # until one names a row of the right kind
                    forms.clear()
                    response, wrote, lines = send(client, method, path, body)
                    must_record.update(f"POST {name} {form}".strip() for form in forms)
                    if method == "get":
                        is_button = response.status_code == 405
                        if response.get("Content-Disposition", "").startswith("attachment") != bool(lines):
                            wrong.append(f"{way_in}: every download is recorded, and no look")
                    elif is_api or is_button or (wrote and response.status_code < 400):
                        must_record.add(way_in)
                    recorded[way_in] += [line.sentence for line in lines]
                    if any((line.who, line.row.via) != (LEAD, "api" if is_api else "page") for line in lines):
                        wrong.append(f"{way_in}: in another name")
                    if len({line.row.kind for line in lines}) < len(lines):
                        wrong.append(f"{way_in}: recorded twice")
                    if lines or (method == "get" and response.status_code != 404):
                        break

    assert wrong == []
    unrecorded = {way_in for way_in in must_record if not recorded[way_in]}
    assert not unrecorded ^ NO_EXAMPLE.keys(), "\n".join(sorted(unrecorded ^ NO_EXAMPLE.keys()))
