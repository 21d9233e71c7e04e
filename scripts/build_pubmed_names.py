"""Selects, from the shipped MeSH vocabularies, the names that the `pubmed-queries` preset's other tables lack.

A worker holds a dictionary in memory, so this takes only what someone would type. It needs no input:

python -m scripts.build_pubmed_names
"""

import re
from collections.abc import Iterator

import click

from preannotate.presets import FOLDER
from preannotate.presets.declared import declared, shipped_entries
from preannotate.sources.built_in.authors import Surname, as_surname
from preannotate.sources.entries import Entry, pack
from preannotate.sources.pubmed.words import word_lists
from preannotate.sources.spelling import is_written
from preannotate.sources.term_index import TermIndex
from preannotate.vocabularies.concept import Concept
from preannotate.vocabularies.shipped import vocabulary_named

PRESET, FILE = "pubmed-queries", "mesh-names.jsonl.gz"
CLASSES = {"mesh-diseases": "SCR.disease", "mesh-chemicals": "SCR.chemical"}  # of their supplementary concepts
PROTEINS = ("D08", "D12.776")
_PLAIN = re.compile(r"[A-Za-z][a-z']{2,}(?:[ -](?:[A-Za-z][a-z']*|\d{1,2}|I+)){0,3}")
_ONE_WORD = re.compile(r"[a-z]{,16}")  # a longer one is a systematic name
_EPONYMS = re.compile(r"([A-Z][a-z]{3,}(?:-[A-Z][a-z]{3,})+) (?:Disease|Syndrome|Anemia|Dystrophy|Tumor)")
_SALT = re.compile(r"([A-Z][a-z]{8,})(?<!yl) (?:Acetate|Bromide|Calcium|Citrate|Potassium|Sodium|Sulfate)")
_FOREIGN_ENDING = re.compile(r"e?(?:um|[ao])?$")


def typed_names(concept: Concept, is_disease: bool) -> Iterator[str]:
    """No symbol, code or formula, and nothing that is better known as a word or a surname."""
    names = list(concept.names + concept.borrowed)
    if concept.minor:  # they are many and rarely meant
        names = [concept.name] if is_disease else list(filter(_ONE_WORD.fullmatch, names))
    elif is_disease:  # "Ehlers-Danlos" needs no "Syndrome"
        pairs = (found[1] for name in names if (found := _EPONYMS.fullmatch(name)))
        names += [pair for pair in pairs if not word_lists().english.issuperset(pair.lower().split("-"))]
    elif salt := _SALT.fullmatch(concept.name):  # nor "Sildenafil" its "Citrate"
        names.append(salt[1])
    for name in filter(_PLAIN.fullmatch, names):
        if not name.isalpha() or (len(name) > 5 and not _means_more(name.lower())):
            yield name


def _means_more(word: str) -> bool:
    lists = word_lists()
    return word in lists.english or word in lists.given_names or as_surname(word) is Surname.LIKELY


def without_translations(names: list[str], concept: Concept) -> Iterator[str]:
    """DrugBank lists Venlafaxinum and Venlafaxina beside Venlafaxine."""
    stems = {
        _FOREIGN_ENDING.sub("", name.lower()) for name in concept.names + concept.borrowed if name[-1] not in "aom"
    }
    for name in names:
        is_foreign = name.endswith(("um", "a", "o")) and _FOREIGN_ENDING.sub("", name.lower()) in stems
        if name in concept.names or not is_foreign:
            yield name


def more_entries() -> Iterator[Entry]:
    others = [one.file for one in declared(PRESET).dictionary if one.file != FILE]
    known = TermIndex(entry for file in others for entry in shipped_entries(PRESET, file))
    types = {entry.concept: entry.types for entry in known.entries if entry.types}
    done = set()
    for vocabulary, kind in CLASSES.items():
        for concept in vocabulary_named(vocabulary).concepts():
            kept: list[str] = []
            names = list(typed_names(concept, vocabulary == "mesh-diseases"))
            for name in without_translations(names, concept):
                if not any(is_written(term, name, "en") for term in (*kept, *(term for term, _ in known.alike(name)))):
                    kept.append(name)
            if kept and concept.id not in done:
                done.add(concept.id)
                above = [tree for id in concept.parents for tree in types.get(id, ()) if tree.startswith(PROTEINS)]
                own = types.get(concept.id) or (kind == "SCR.chemical" and tuple(above)) or (kind,)
                yield Entry(tuple(kept), concept=concept.id, types=own)


@click.command()
def build() -> None:
    entries = list(more_entries())
    (FOLDER / PRESET / FILE).write_bytes(pack(entries))
    click.echo(f"{sum(len(entry.names) for entry in entries):,} names of {len(entries):,} concepts")


if __name__ == "__main__":
    build()
