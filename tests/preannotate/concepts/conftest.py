"""In `project`, Disease is tied to a small uploaded dictionary, and Drug takes ids without any vocabulary."""

import pytest

from annotator.actions import schemes
from tests.preannotate.concepts.support import CODES, upload
from tests.support import run_jobs


@pytest.fixture
def project(project, no_indexes):
    upload(project, CODES)
    schemes.change_label(project, "1", vocabularies=("dictionary:codes",))
    schemes.change_label(project, "2", concept_ids="optional")
    assert run_jobs() == []
    return project
