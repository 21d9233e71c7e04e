"""schemathesis sends every operation of the schema valid and invalid requests. None may be a server error.

FORELABEL_FUZZ_EXAMPLES raises the number of requests an operation, for a longer search.
"""

import os
import traceback

import schemathesis
from django.core.signals import got_request_exception, request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from annotator.actions import accounts, exporting, links, people
from annotator.actions.projects import create_project
from annotator.models import Question
from annotator.text import Span
from forelabel.wsgi import application
from tests.offline import offline
from tests.support import add_batches, finish, give, opened, run_jobs

EXAMPLES = int(os.environ.get("FORELABEL_FUZZ_EXAMPLES", 4))


def real_addresses(admin, first):
    """Random ids would only ever meet a 404."""
    project = create_project(admin, slug="trial", preset="pubmed-queries")
    people.add_member(project, first)
    own, other = give(add_batches(project, ["Smith J[au] gout", "BRCA1 2019", "asthma"]), admin, first)
    for assignment in (own, other):
        finish(opened(assignment)[0], [Span(12, 16, "1")])
    sheet = opened(own)[1]
    links.invite(project, role="annotator")
    job = exporting.start_export(project)
    assert run_jobs() == []
    return {
        "slug": project.slug,
        "number": 1,
        "label_id": "1",
        "assignment_id": own.id,
        "document_id": sheet.document_id,
        "question_id": Question.objects.create(worksheet=sheet, start=0, end=1, text="Why?").id,
        "upload_id": sheet.batch.upload_id,
        "member_id": project.memberships.get(user=first).id,
        "person_id": first.id,
        "link_id": project.invitations.get().id,
        "source_id": project.sources.first().id,
        "job_id": job.id,
    }


def test_no_request_is_a_server_error(admin, person):
    real = real_addresses(admin, person("first"))
    headers = {"Authorization": f"Token {accounts.new_token(admin, name='test')[1]}"}
    faults, answered = {}, set()

    def note(request, **signal):
        faults[f"{request.method} {request.resolver_match.route}"] = traceback.format_exc(limit=-4)

    def fuzz(operation):
        modes = [GenerationMode.POSITIVE, GenerationMode.NEGATIVE]

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
        def send(case):
            case.path_parameters |= {name: real[name] for name in case.path_parameters if name in real}
            with transaction.atomic():  # so that every request meets the same project
                if case.call(headers=headers).status_code < 300:
                    answered.add(operation.label)
                transaction.set_rollback(True)

        send()

    got_request_exception.connect(note)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)  # as Django's own client does, to keep the test's transaction
    try:
        schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", application)
        # A backup is of what has been committed, which here is nothing.
        operations = [found.ok() for found in schema.exclude(path="/api/v1/backup/").get_all_operations()]
        with offline() as asked_outside:
            for operation in operations:
                fuzz(operation)
    finally:
        got_request_exception.disconnect(note)
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)
    assert not faults, "\n".join(f"{route}\n{trace}" for route, trace in faults.items())
    assert len(answered) > len(operations) / 2
    assert asked_outside == []
