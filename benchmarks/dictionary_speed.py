"""Times `forelabel suggest` against spaCy's PhraseMatcher, whole process, and compares their matches.

    python benchmarks/dictionary_speed.py ABSTRACTS.jsonl [--documents 20000] [--terms 200000]

The abstracts are repeated up to the number of documents. The terms are the names in the shipped MeSH and HGNC
tables; past their number, pairs of them fill the list. Needs a Unix, for the children's CPU time and memory.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from preannotate.presets.declared import shipped_entries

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


def timed(name: str, *command: str | Path) -> float:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        raise click.ClickException(f"{name} failed")
    cpu = usage.ru_utime + usage.ru_stime
    click.echo(f"{name}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss // 1000} MB")
    return cpu


def spans(path: Path, documents: int) -> dict[tuple[str, int, int], str]:
    records = map(json.loads, islice(path.read_text(encoding="utf-8").split("\n")[:-1], documents))
    return {(record["id"], span["start"], span["end"]): span["text"] for record in records for span in record["spans"]}


def compare(ours: dict[tuple[str, int, int], str], theirs: dict[tuple[str, int, int], str]) -> None:
    covered = {(document, at) for document, start, end in ours for at in range(start, end)}
    missing = {key: text for key, text in theirs.items() if key not in ours}
    lost = Counter(text for (document, start, _), text in missing.items() if (document, start) not in covered)
    extra = Counter(text for key, text in ours.items() if key not in theirs)
    click.echo(f"spaCy's {len(theirs):,} matches: {len(theirs) - len(missing):,} the same")
    click.echo(
        f"  {len(missing) - lost.total():,} inside a longer match; {lost.total():,} not made: {lost.most_common(12)}"
    )
    click.echo(f"{extra.total():,} more than spaCy: {extra.most_common(12)}")


@click.command()
@click.argument("abstracts", type=click.Path(exists=True, path_type=Path))
@click.option("--documents", default=20_000)
@click.option("--terms", default=200_000)
@click.option("--lower", is_flag=True, help="Put the terms in lower case, so that no symbol is case-sensitive.")
@click.option("--alone", is_flag=True, help="Leave spaCy out.")
def main(abstracts: Path, documents: int, terms: int, lower: bool, alone: bool) -> None:
    texts = [json.loads(line)["text"] for line in abstracts.read_text(encoding="utf-8").split("\n") if line]
    with TemporaryDirectory() as name:
        corpus, listed, ours, theirs = (Path(name, file) for file in ("in.jsonl", "terms.txt", "a.jsonl", "b.jsonl"))
        records = (json.dumps({"id": str(at), "text": text}) for at, text in enumerate(islice(cycle(texts), documents)))
        corpus.write_text("\n".join(records), encoding="utf-8")
        listed.write_text("\n".join(map(str.lower if lower else str, term_list(terms))), encoding="utf-8")
        suggest = (sys.executable, "-m", "annotator.site.cli", "suggest")
        own = timed("forelabel", *suggest, corpus, "--dictionary", f"Term={listed}", "-o", ours)
        if not alone:
            click.echo(
                f"{timed('spaCy', sys.executable, '-c', PHRASE_MATCHER, corpus, listed, theirs) / own:.1f}x by CPU"
            )
            compare(spans(ours, len(texts)), spans(theirs, len(texts)))


if __name__ == "__main__":
    main()
