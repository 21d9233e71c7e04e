"""Times gold by rule for 10,000 simulated queries and 7 simulated annotators, against just reading their files.

python benchmarks/gold_speed.py [QUERIES]
"""

import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator import formats
from annotator.text import Document
from annotator.text.study import degraded
from preannotate.presets import load_preset

PRESET, PEOPLE, QUALITY = "pubmed-queries", 7, 0.8
SAMPLES = Path(__file__).parent.parent / "annotator" / "site" / "demo" / f"{PRESET}.jsonl"


def simulated_work(queries: int, person: int) -> Iterator[Document]:
    """The demo's queries, each numbered so that no two texts are equal, with one span in five spoiled."""
    samples = list(formats.read(SAMPLES, formats.ReadOptions(), formats.Notices()))
    scheme, chance = load_preset(PRESET).scheme, random.Random(0)
    for number in range(queries):
        sample = chance.choice(samples)
        spans = degraded(sample.text, sample.spans, scheme, QUALITY, f"{number}/{person}")
        yield Document(f"q{number}", f"{sample.text} {number}", spans, annotator=f"simulated {person}")


def seconds(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "annotator.site.cli", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def main(queries: int = 10_000) -> None:
    with TemporaryDirectory() as name:
        folder, out = Path(name, "work"), Path(name, "out.jsonl")
        folder.mkdir()
        inputs = [folder / f"{person}.jsonl" for person in range(PEOPLE)]
        for person, path in enumerate(inputs):
            formats.write_to(path, simulated_work(queries, person), "jsonl", formats.Notices())
        copying = seconds("convert", folder, "--to", "jsonl", "-o", out)
        print(f"{'convert, which only reads and writes':45}{copying:6.2f} s")
        for rule in ("majority", "drugsemantics"):
            taken = seconds("gold", *inputs, "--rule", rule, "--preset", PRESET, "-o", out)
            print(f"{'gold --rule ' + rule:45}{taken:6.2f} s {taken / copying:5.1f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
