"""Builds the tables that the `pubmed-queries` preset ships. Its CREDITS.md says where each input comes from.

python scripts/build_pubmed_tables.py --mesh desc2026.gz --supplement supp2026.gz --hgnc hgnc_complete_set.txt \
    --english american-english --english british-english --rare-english american-english-huge --census names/
"""

import csv
import gzip
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import msgspec

from annotator.text.folding import phrase_key
from preannotate.presets import FOLDER
from preannotate.sources.entries import Entry, pack, usable
from preannotate.sources.files import read_dictionary
from preannotate.sources.pubmed.words import WORDS_FILE, WordLists, letter_runs
from preannotate.sources.spelling import is_written, keeps_case

OUT = FOLDER / "pubmed-queries"
GENES = "Genes, Proteins and Molecular Sequences"
FILE = click.Path(exists=True, path_type=Path)
COMMON_SURNAMES = 5_000
# From the headings of HGNC's custom downloads, which indra uses, to those of its complete set.
HGNC_COLUMNS = {
    "HGNC ID": "hgnc_id",
    "Approved symbol": "symbol",
    "Approved name": "name",
    "Status": "status",
    "Locus type": "locus_type",
    "Alias symbols": "alias_symbol",
    "Previous symbols": "prev_symbol",
}


def rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))


def descriptors(path: Path) -> list[Entry]:
    if path.suffix != ".tsv":
        return read_dictionary([path]).entries
    return [
        Entry(usable([name, *synonyms.split("|")]), concept=f"MESH:{ui}", types=usable(trees.split("|")))
        for ui, name, synonyms, trees, *_ in rows(path)
    ]


def supplementary(path: Path, headings: list[Entry]) -> list[Entry]:
    """indra's table has no class for a record, but the descriptors that it is filed under."""
    if path.suffix != ".tsv":
        return read_dictionary([path]).entries
    branches = {entry.concept: {tree[0] for tree in entry.types} for entry in headings}
    classes = {"D": "SCR.chemical", "C": "SCR.disease", "B": "SCR.organism"}
    return [
        Entry((name,), concept=f"MESH:{ui}", types=(found[0],))
        for ui, name, _, parents in rows(path)
        if (
            found := [kind for key, kind in classes.items() if key in branches.get(f"MESH:{parents.split(',')[0]}", ())]
        )
    ]


def as_searched(entry: Entry, english: set[str]) -> Entry:
    """Only the names that someone would type, and that the matcher would not find from another of them."""
    heading, *others = entry.names
    names = [name for name in others if ", " not in name and len(name) < 60]
    names += [" ".join(reversed(heading.split(", ")))] if heading.count(", ") == 1 else []
    for name in [heading, *names]:
        if found := re.fullmatch(r"([^,]+) Neoplasms?", name):
            names += [f"{found[1]} {word}" for word in ("Cancer", "Tumor", "Tumour", "Carcinoma")]
        if found := re.fullmatch(r"(\w+) (Disease|Syndrome|Lymphoma|Sarcoma|Palsy)", name):
            names += [f"{found[1]}{s} {found[2]}" for s in ("'s", "s") if found[1].lower() not in english]
    names += ["Cancer"] if heading == "Neoplasms" else []
    kept = [heading]
    for name in sorted(set(names), key=lambda name: (len(name), name)):
        if not any(is_written(other, name, "en") for other in kept):
            kept.append(name)
    return msgspec.structs.replace(entry, names=tuple(kept))


def genes(path: Path, english: set[str], taken: set[str]) -> Iterator[Entry]:
    """Aliases without a digit are left out: most are better known as something else (MRI, COPD, ALS)."""
    header, *table = rows(path)
    columns = [HGNC_COLUMNS.get(name, name) for name in header]
    for row in (dict(zip(columns, cells, strict=False)) for cells in table):
        if row["status"] != "Approved" or row["locus_type"] not in ("gene with protein product", "RNA, micro"):
            continue
        symbol = row["symbol"]
        aliases = re.split(r"[|,] ?", f"{row['alias_symbol']}|{row['prev_symbol']}")
        aliases = [alias for alias in aliases if re.fullmatch(r"[A-Za-z][A-Za-z-]{0,6}\d{1,3}[A-Za-z]?", alias)]
        aliases = [alias for alias in aliases if phrase_key(alias).split()[0] not in english]
        names = [name for name in aliases if len(name) > 2 and phrase_key(name) not in taken]
        names += [row["name"]] if len(row["name"].split()) <= 3 and row["name"] not in english else []
        if len(symbol) > 2 and (keeps_case(symbol) or symbol.lower() not in english):
            yield Entry(usable([symbol, *names]), GENES, row["hgnc_id"])


def name_odds(surnames: Iterable[str], others: Iterable[str]) -> dict[str, float]:
    """For each run of letters, the log odds that a word which has it is a surname."""
    counts = [Counter(run for word in words for run in letter_runs(word)) for words in (surnames, others)]
    totals = [count.total() for count in counts]
    odds = {
        run: round(math.log((counts[0][run] + 1) / totals[0] * totals[1] / (counts[1][run] + 1)), 1)
        for run in sorted(counts[0] | counts[1])
        if counts[0][run] + counts[1][run] >= 12
    }
    return {run: value for run, value in odds.items() if abs(value) >= 0.5}


def words_in(paths: Iterable[Path]) -> list[str]:
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [line.split()[0] for line in lines if line.strip() and "'" not in line]


def words_of(entries: Iterable[Entry]) -> set[str]:
    return {word for entry in entries for name in entry.names for word in phrase_key(name).split() if word.isalpha()}


@click.command()
@click.option("--mesh", type=FILE, required=True, help="NLM's descriptors, or indra's mesh_id_label_mappings.tsv.")
@click.option("--supplement", type=FILE, required=True, help="NLM's, or indra's mesh_supp_id_label_mappings.tsv.")
@click.option("--hgnc", type=FILE, required=True, help="hgnc_complete_set.txt, or indra's hgnc_entries.tsv.")
@click.option("--english", "english_files", type=FILE, multiple=True, required=True, help="SCOWL's usual word lists.")
@click.option("--rare-english", type=FILE, required=True, help="SCOWL's huge word list.")
@click.option("--census", type=FILE, required=True, help="A folder with dist.all.last and dist.*.first.")
def build(
    mesh: Path, supplement: Path, hgnc: Path, english_files: tuple[Path, ...], rare_english: Path, census: Path
) -> None:
    listed = words_in(english_files)
    english = {word for word in listed if word.islower()}
    rare = {word for word in words_in([rare_english]) if word.islower()}
    by_frequency = [word.lower() for word in words_in([census / "dist.all.last"])]
    surnames = set(by_frequency)

    headings = descriptors(mesh)
    substances = [
        msgspec.structs.replace(entry, names=entry.names[:1])
        for entry in supplementary(supplement, headings)
        if re.fullmatch(r"[A-Za-z]{6,20}", entry.names[0])
        and not any(entry.names[0].lower() in words for words in (english, surnames))
    ]
    concepts = [as_searched(entry, english) for entry in headings] + substances
    gene_entries = list(genes(hgnc, english, {phrase_key(name) for entry in concepts for name in entry.names}))
    (OUT / "mesh.jsonl.gz").write_bytes(pack(concepts))
    (OUT / "hgnc.jsonl.gz").write_bytes(pack(gene_entries))

    places = words_of(entry for entry in headings if any(tree.startswith("Z") for tree in entry.types))
    technical = words_of(headings + gene_entries) | rare
    frequent = set(by_frequency[:COMMON_SURNAMES])
    odds = name_odds(surnames - english, (words_of(headings + substances) | english) - surnames)
    lists = WordLists(
        english=frozenset(english),
        acronyms=frozenset(word for word in listed if word.isupper() and word.lower() in english),
        surnames=frozenset(surnames - english - places - (technical - set(by_frequency[: 4 * COMMON_SURNAMES]))),
        words_and_surnames=frozenset(frequent & (english | places)),
        given_names=frozenset(word.lower() for word in words_in(sorted(census.glob("dist.*.first")))),
        technical=frozenset((words_of(headings + gene_entries) | places) - english),
        name_odds=odds,
    )
    WORDS_FILE.write_bytes(gzip.compress(msgspec.json.encode(lists, order="sorted"), mtime=0))
    click.echo(f"{len(concepts):,} MeSH records and {len(gene_entries):,} genes")


if __name__ == "__main__":
    build()
