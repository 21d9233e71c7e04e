"""Changes that waited in a browser while the server was upgraded."""

import json
import zipfile

import pytest

from annotator.actions import backups
from annotator.queries.people import find_user
from benchmarks.scale.furnishing import LEAD
from tests.browser.desk import Desk
from tests.released.make import WITH_STUDY
from tests.released.study import STUDY


@pytest.mark.parametrize("release", WITH_STUDY, ids=lambda path: path.stem)
def test_an_outbox_of_a_released_version_is_sent_and_applied(release, browse):
    with release.open("rb") as file:
        backups.restore(file, release.name)
    outbox, lead = json.loads(zipfile.ZipFile(release).read("outbox")), find_user(LEAD)
    page = browse(lead, "/account/")
    page.evaluate("kept => Object.assign(localStorage, kept)", outbox["storage"])
    page.goto(outbox["path"])
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.startsWith('forelabel.outbox'))")
    sheet = Desk(page, lead.assignments.get(batch__project__slug=STUDY)).saved()
    assert (sheet.state, sheet.annotations.spans) == ("finished", sheet.shown.spans[1:])
