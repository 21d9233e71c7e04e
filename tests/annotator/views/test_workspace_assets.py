import gzip
import os

import pytest

from annotator.views import workspace_assets


@pytest.mark.parametrize("kind", ["js", "css"])
def test_the_bundle_is_sent_small_and_kept_for_good(kind, project, first, pages_as):
    address = workspace_assets.addresses(project)[kind]
    response = pages_as(first).get(address, headers={"Accept-Encoding": "gzip"})
    assert b".desk" in gzip.decompress(response.content)
    assert len(response.content) < 100_000
    assert "immutable" in response["Cache-Control"]


def test_a_bundle_that_is_built_again_gets_a_new_address(project, first, pages_as, monkeypatch, tmp_path):
    bundle = tmp_path / "workspace.js"
    monkeypatch.setattr(workspace_assets, "_path", lambda kind: bundle)
    addresses = []
    for second, script in enumerate(["one()", "two()", "one()"]):
        bundle.write_text(script)
        os.utime(bundle, (second, second))
        addresses.append(workspace_assets.addresses(project)["js"])
        assert pages_as(first).get(addresses[-1]).text == script
    assert addresses[0] == addresses[2] != addresses[1]
