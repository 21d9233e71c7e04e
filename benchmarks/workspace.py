"""How soon the workspace shows a page, an edit and the next document.

Elapsed time runs from the key, or the navigation, to the end of the first frame that shows the result, so it includes
the wait for that frame. Processor time is all that the page's thread does for it, the server's reply included.
"""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from playwright.sync_api import Page

from annotator import formats
from annotator.text import Document
from benchmarks.support import workloads
from benchmarks.support.browser import chromium, new_page, seconds_after_keys, seconds_to_open
from benchmarks.support.client import Client
from benchmarks.support.figures import duration, percentile, say, table
from benchmarks.support.installation import Installation
from benchmarks.support.services import scratch_folder

FRAME = 1 / 60
ROUNDS = 12
SELECTED = "document.querySelector('.mark.selected')?.dataset.key"
ACTIVE = "(document.querySelector('.active .mark') && document.querySelector('.active').id)"
SCRIPTS = """performance.getEntriesByType("resource").filter(({name}) => name.endsWith(".js"))
  .reduce((sum, script) => sum + script.encodedBodySize, 0)"""
KEYS = {"Tab": "select a span", "Backspace": "edit", "Control+z": "edit", "Alt+Shift+ArrowLeft": "edit"}

Sample = tuple[float, float]  # elapsed and processor seconds


def assigned(site: Installation, person: Client, slug: str, documents: Iterable[Document]) -> str:
    """The address of a workspace on these documents."""
    source, scheme = site.home / f"{slug}.jsonl", site.home / "labels.txt"
    formats.write_to(source, documents, "jsonl", formats.Notices())
    scheme.write_text("\n".join(workloads.LABELS))
    site.run("project", "create", slug, "--scheme", scheme)
    site.run("import", slug, source, "--spans-as", "suggestions", "--wait")
    api = f"/api/v1/projects/{slug}"
    person.post(f"{api}/members/", {"username": "measurer"})
    [share] = person.post(f"{api}/assignments/", {"batches": [1], "people": ["measurer"], "control_percent": 0})["made"]
    return f"/p/{slug}/work/{share['id']}/"


def meter(page: Page) -> Callable[[Callable[[], float]], Sample]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        return next(
            m["value"] for m in session.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
        )

    def sample(elapsed: Callable[[], float]) -> Sample:
        before, seconds = busy(), elapsed()
        page.wait_for_timeout(150)
        return seconds, busy() - before

    return sample


def press(page: Page, key: str, watched: str) -> Callable[[], float]:
    before = page.evaluate(f"String({watched})")
    return partial(seconds_after_keys, page, [key], f"!{[before, 'null']}.includes(String({watched}))")


def main() -> None:
    samples: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    texts = {
        "a query": list(workloads.queries(200)),
        "an abstract": list(workloads.abstracts(30)),
        "50,000 characters": [workloads.long_text()],
    }
    with scratch_folder() as folder, (site := Installation(folder)).server() as web, chromium() as browser:
        person = site.sign_up(web, "measurer", "--admin")
        for number, (name, documents) in enumerate(texts.items()):
            say(name)
            path = assigned(site, person, f"texts-{number}", documents)
            for _ in range(3):
                with new_page(browser, person) as page:
                    samples["open the page, cold", name].append(
                        meter(page)(partial(seconds_to_open, page, path, ACTIVE))
                    )
                    scripts = page.evaluate(SCRIPTS)
            with new_page(browser, person) as page:
                seconds_to_open(page, path, ACTIVE)
                sample = meter(page)
                for _ in range(ROUNDS):
                    for key, what in KEYS.items():
                        samples[what, name].append(sample(press(page, key, SELECTED)))
                    if len(documents) > ROUNDS:
                        samples["go to the next document", name].append(sample(press(page, "Enter", ACTIVE)))
    rows = []
    for (what, name), found in samples.items():
        elapsed, processor = zip(*found, strict=True)
        times = (statistics.median(elapsed), percentile(elapsed, 0.95), statistics.median(processor))
        rows.append((what, name, *map(duration, times), f"{statistics.median(elapsed) / FRAME:.1f}"))
    print(table(("to", "in", "elapsed, median", "95th percentile", "processor, median", "frames at 60 Hz"), rows))
    print(f"\nJavaScript sent: {scripts / 1000:.0f} KB.")


if __name__ == "__main__":
    main()
