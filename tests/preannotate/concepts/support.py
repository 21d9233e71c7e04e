from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from msgspec import to_builtins

from annotator.text import Span
from preannotate.actions import uploads
from tests.support import add_batches, give, opened, run_jobs

GOUT, FAILURE, COLD, CHILL = "MESH:D006073", "MESH:D051437", "MESH:D003139", "MESH:D003080"
CODES = f"""term,label,id,synonyms
Gout,Disease,{GOUT},podagra
Renal Insufficiency,Disease,{FAILURE},kidney failure|failure kidney
Common Cold,Disease,{COLD},cold
Cold Injury,Disease,{CHILL},cold
"""


def upload(project, table, name="codes", **options):
    uploads.receive(project, files=[SimpleUploadedFile(f"{name}.csv", table.encode())], **options)
    assert run_jobs() == []


def sheet_for(project, person, document, **plan):
    [assignment] = give(add_batches(project, [document]), person, **plan)
    return opened(assignment)[0]


def span_on(sheet, words, label="2", **details):
    start = sheet.document.text.index(words)
    return Span(start, start + len(words), label, **details)


def ask(client, sheet, *spans, **more):
    url = reverse("api-candidates", args=["trial", sheet.assignment_id])
    return client.post(url, {"worksheet": sheet.id, "spans": to_builtins(spans), **more})


def ids_for(client, sheet, words, label="2"):
    [offered] = ask(client, sheet, span_on(sheet, words, label)).json()["candidates"]
    return [one["id"] for one in offered]


def search(client, query, label="Disease"):
    return client.get(reverse("api-concept-search", args=["trial"]), {"q": query, "label": label}).json()
