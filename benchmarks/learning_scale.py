"""Shows that the learner's time for a document, and its memory, level off however much has been finished.

python -m benchmarks.learning_scale [--documents 100000]

The documents are made up. Each is one sentence with new words in it, so the vocabulary never stops growing.
"""

import argparse
import random
import resource
from collections.abc import Iterator
from itertools import count, islice
from string import ascii_lowercase
from time import process_time

from annotator.text import Document, Scheme, Span
from preannotate.pipeline import Pipeline
from preannotate.sources.learner import storage
from preannotate.sources.learner.learner import Learner
from preannotate.sources.learner.replay import cases, open_scheme

ENDINGS = {"Drug": ("mab", "pril", "zole"), "Disease": ("itis", "osis", "algia")}
ROWS = 5


def made_up() -> Iterator[Document]:
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choices(ascii_lowercase, k=6))

    common = [word() for _ in range(2_000)]
    for number in count():
        text, spans = "", []
        for label, endings in ENDINGS.items():
            text += " ".join([*chance.choices(common, k=7), word(), ""])
            name = word() + chance.choice(endings)
            spans.append(Span(len(text), len(text) + len(name), label))
            text += f"{name}, "
        yield Document(str(number), text, tuple(spans))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=10_000)
    stretch = parser.parse_args().documents // ROWS
    learner, scheme, lessons = Learner(), open_scheme(ENDINGS), cases(made_up(), Pipeline(Scheme()))
    print("| documents learned | CPU time for one | peak memory | checkpoint |\n|---|---|---|---|")
    for _ in range(ROWS):
        started = process_time()
        for document, case in islice(lessons, stretch):
            learner.learn(case, document.spans, scheme)
        each, stored = (process_time() - started) / stretch, len(storage.dump(learner))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        print(
            f"| {learner.lessons:,} | {each * 1e3:.1f} ms | {peak / 1e6:.0f} MB | {stored / 1e6:.0f} MB |", flush=True
        )


if __name__ == "__main__":
    main()
