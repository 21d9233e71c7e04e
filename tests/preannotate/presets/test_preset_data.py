"""The presets' schemes, and the demo's texts against them."""

from itertools import combinations
from pathlib import Path

import msgspec
import pytest

import forelabel
from annotator.text import Document
from annotator.text.scheme_checks import completed
from preannotate.presets import load_preset


@pytest.mark.parametrize(("name", "size"), [("pubmed-queries", 16), ("spc-es", 10)])
def test_every_label_is_explained_and_has_its_own_key_and_colour(name, size):
    preset = load_preset(name)
    labels = completed(preset.labels).labels
    assert len({label.key for label in labels}) == len({label.colour for label in labels}) == size
    assert all(label.definition and label.examples and label.short for label in labels)
    assert all(lookup.url.startswith("https://") and "{}" in lookup.url for lookup in preset.lookups)


@pytest.mark.parametrize("name", ["pubmed-queries", "spc-es"])
def test_the_demo_uses_every_label_and_keeps_to_the_scheme(name):
    scheme = load_preset(name).scheme
    path = Path(forelabel.__file__).parent / "demo" / f"{name}.jsonl"
    documents = msgspec.json.Decoder(Document).decode_lines(path.read_bytes())
    assert {span.label for document in documents for span in document.spans} == set(scheme.by_reference)
    for document in documents:
        assert not any(scheme.conflict(*pair) for pair in combinations(document.spans, 2)), document.id
        for span in document.spans:
            allowed = {attribute.name: attribute.values for attribute in scheme.find(span.label).attributes}
            assert span.fault(len(document.text)) is None
            assert all(value in (allowed[key] or [value]) for key, value in span.attributes.items()), document.id
