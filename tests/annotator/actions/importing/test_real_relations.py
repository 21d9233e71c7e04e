"""Two public corpora with relations go into a project, and out in their field's usual format."""

import pytest

from annotator import formats
from annotator.text import Scheme
from tests.commands import run
from tests.sizes import share_of


def contents(path):
    return {one.id: (one.text, one.annotations.bare()) for one in formats.read(path)}


@pytest.mark.parametrize(
    ("corpus", "to", "relations", "split"),
    [("bc5cdr-full", "pubtator", 2050, ()), ("trials-es-full", "brat", 3520, ("--split", "sentences"))],
)
def test_every_span_concept_attribute_and_relation_comes_out(
    project, shared_data, tmp_path, corpus, to, relations, split
):
    project.scheme = Scheme()
    project.save()
    whole = shared_data / f"corpora/{corpus}.jsonl"
    assert sum(len(annotations.relations) for _, annotations in contents(whole).values()) == relations
    (path := tmp_path / whole.name).write_bytes(b"".join(share_of(whole.read_bytes().splitlines(keepends=True))))
    given = contents(path)
    assert run("import", "trial", path, "--spans-as", "gold", *split).exit_code == 0
    for format in ("jsonl", to):
        out = tmp_path / f"out{formats.extension_of(format, None)}"
        assert run("export", "trial", "--layer", "gold", "--whole-texts", "--to", format, "-o", out).exit_code == 0
        assert contents(out) == given
