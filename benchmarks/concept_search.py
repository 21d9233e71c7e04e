"""Searches the largest shipped vocabulary, key by key, and ranks a span's concepts as a request would."""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.text import Document, Span
from benchmarks.support.figures import duration, own_clock, percentile, seconds_of, table
from preannotate.linker.linker import Linker
from preannotate.vocabularies.search import search
from preannotate.vocabularies.shipped import vocabulary_named

NAME, SAMPLE = "mesh-chemicals", 300
BUILD = f"""
import sys, time, pathlib
from preannotate.vocabularies.shipped import vocabulary_named
started = time.process_time()
vocabulary_named("{NAME}").index(pathlib.Path(sys.argv[1])).build()
print(time.process_time() - started, pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def resident() -> float:
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def misspelled(name: str, chance: random.Random) -> str:
    """With its words in reverse, and two neighbouring letters of the longest swapped."""
    words = name.split()
    longest = max(words, key=len)
    at = chance.randrange(1, len(longest) - 1)
    swapped = longest[:at] + longest[at + 1] + longest[at] + longest[at + 2 :]
    return " ".join(swapped if word == longest else word for word in reversed(words))


def rows(folder: Path) -> Iterator[tuple[str, str]]:
    vocabulary, chance = vocabulary_named(NAME), random.Random(0)
    seconds, peak = subprocess.check_output([sys.executable, "-c", BUILD, folder], text=True).split()
    index = vocabulary.index(folder)
    yield "names", f"{sum(1 + len(one.synonyms) for one in vocabulary.concepts()):,}"
    yield "the first build", f"{duration(float(seconds))}, {int(peak) / 1024:.0f} MB at its peak"
    yield "its file", f"{index.path.stat().st_size / 2**20:.0f} MB"
    headings = [(one.id, one.name) for one in vocabulary.concepts() if not one.minor]
    sample = chance.sample([(id, name) for id, name in headings if max(map(len, name.split())) > 5], SAMPLE)
    before = resident()

    def spread(times: list[float]) -> str:
        return f"{duration(percentile(times, 0.5))}; {duration(percentile(times, 0.99))}"

    typed = [name[:stop] for _, name in sample for stop in range(1, len(name) + 1)]
    times = [seconds_of(search, index, query, clock=own_clock) for query in typed]
    yield f"a search after each of {len(typed):,} keys: median; 99th percentile", spread(times)
    yield "the process grew meanwhile by", f"{resident() - before:.0f} MB"
    wrong = [(id, misspelled(name, chance)) for id, name in sample]
    found = [(id, [hit.concept.id for hit in search(index, query, 5)]) for id, query in wrong]
    first, five = (sum(id in hits[:most] for id, hits in found) / SAMPLE for most in (1, 5))
    yield "found with two letters swapped and the words reversed: first; among five", f"{first:.0%}; {five:.0%}"

    def rank(text: str) -> None:
        Linker({"Chemical": [vocabulary.index(folder)]}).rank(Document("d", text), Span(0, len(text), "Chemical"))

    times = [seconds_of(rank, query, clock=own_clock) for _, query in wrong]
    yield "a new linker ranks one span: median; 99th percentile", spread(times)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(table((f"`{NAME}`", ""), rows(Path(scratch))))
