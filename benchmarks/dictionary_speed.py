"""Times `forelabel suggest` against spaCy's PhraseMatcher, whole process, and compares their matches.

The 1,000 BC5CDR abstracts under FORELABEL_TEST_DATA are repeated twenty times. The terms are the names in the shipped
MeSH and HGNC tables; past their number, pairs of them fill the list.
"""

import json
import os
import random
import sys
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support.figures import duration, say, table
from benchmarks.support.processes import FORELABEL, run
from preannotate.presets.declared import shipped_entries

DOCUMENTS = 20_000
SUGGEST = (*FORELABEL, "suggest")
PHRASE_MATCHER = """
import json, sys, spacy
from spacy.matcher import PhraseMatcher
from spacy.util import filter_spans
documents, terms, out = sys.argv[1:]
nlp = spacy.blank("en")
matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
matcher.add("Term", list(nlp.tokenizer.pipe(open(terms, encoding="utf-8").read().splitlines())))
with open(out, "w", encoding="utf-8") as stream:
    for record in map(json.loads, open(documents, encoding="utf-8")):
        found = filter_spans(matcher(nlp.make_doc(record["text"]), as_spans=True))
        record["spans"] = [{"start": s.start_char, "end": s.end_char, "label": "Term", "text": s.text} for s in found]
        stream.write(json.dumps(record) + "\\n")
"""


def term_list(size: int) -> list[str]:
    entries = (
        entry for file in ("mesh.jsonl.gz", "hgnc.jsonl.gz") for entry in shipped_entries("pubmed-queries", file)
    )
    names = sorted({name for entry in entries for name in entry.names})
    chance = random.Random(0)
    chance.shuffle(names)
    return names[:size] + [" ".join(chance.sample(names, 2)) for _ in range(size - len(names))]


def spans(path: Path, documents: int) -> dict[tuple[str, int, int], str]:
    with path.open(encoding="utf-8") as stream:
        records = list(map(json.loads, islice(stream, documents)))
    return {(record["id"], span["start"], span["end"]): span["text"] for record in records for span in record["spans"]}


def comparison(ours: dict[tuple[str, int, int], str], theirs: dict[tuple[str, int, int], str]) -> str:
    covered = {(document, at) for document, start, end in ours for at in range(start, end)}
    kinds: dict[str, Counter[str]] = {
        kind: Counter() for kind in ("The same", "Part of a longer match here", "spaCy only", "Forelabel only")
    }
    for key, text in theirs.items():
        kinds["The same" if key in ours else "Part of a longer match here" if key[:2] in covered else "spaCy only"][
            text
        ] += 1
    kinds["Forelabel only"].update(text for key, text in ours.items() if key not in theirs)
    rows = (
        (kind, f"{texts.total():,}", ", ".join(f"{text} ({count:,})" for text, count in texts.most_common(3)))
        for kind, texts in kinds.items()
    )
    return table(("Matches in the distinct abstracts", "Count", "Commonest"), rows)


def main() -> None:
    abstracts = Path(os.environ["FORELABEL_TEST_DATA"], "corpora", "bc5cdr.jsonl")
    texts = [json.loads(line)["text"] for line in abstracts.read_text(encoding="utf-8").split("\n") if line]
    with TemporaryDirectory() as name:
        corpus, listed, ours, theirs = (Path(name, file) for file in ("in.jsonl", "terms.txt", "a.jsonl", "b.jsonl"))
        records = (json.dumps({"id": str(at), "text": text}) for at, text in enumerate(islice(cycle(texts), DOCUMENTS)))
        corpus.write_text("\n".join(records), encoding="utf-8")
        suggest = (*SUGGEST, corpus, "--dictionary", f"Term={listed}", "-o", ours)
        say("200,000 terms")
        listed.write_text("\n".join(term_list(200_000)), encoding="utf-8")
        own, other = run(*suggest), run(sys.executable, "-c", PHRASE_MATCHER, corpus, listed, theirs)
        matches = comparison(spans(ours, len(texts)), spans(theirs, len(texts)))
        say("A million terms")
        listed.write_text("\n".join(term_list(1_000_000)), encoding="utf-8")
        costs = {"spaCy, 200,000 terms": other, "Forelabel, 200,000 terms": own, "Forelabel, a million": run(*suggest)}
    rows = (
        (
            name,
            duration(cost.seconds),
            duration(cost.cpu_seconds),
            f"{other.cpu_seconds / cost.cpu_seconds:.1f}x",
            f"{cost.megabytes:,.0f} MB",
        )
        for name, cost in costs.items()
    )
    print(table((f"{DOCUMENTS:,} abstracts", "Time", "CPU time", "Speed by CPU time", "Peak memory"), rows))
    print(f"\n{matches}")


if __name__ == "__main__":
    main()
