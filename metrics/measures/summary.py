"""Every agreement figure for a set of annotators' documents, as `agree --json` prints it."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from statistics import pstdev
from typing import Any

from msgspec import structs

from annotator.errors import InputError
from annotator.text.annotations import Annotations
from annotator.text.layers import Layer, items
from annotator.text.scheme import Scheme
from metrics.measures import alpha, category_kappa, kappa, knowtator
from metrics.measures.agreement import Agreement, Pair, on_shared_ends
from metrics.measures.counting import COLUMNS, Counting, Work, WorkedDocument
from metrics.measures.facts import Facts
from metrics.measures.files import ById, as_scheme_reads
from metrics.measures.intervals import RELIABLE_F, Estimate, band, proportion_test
from metrics.measures.matches import PARTIAL_CREDIT, MatchCriterion, Matches
from metrics.measures.units import SENTENCE_LAYERS, unit_columns


def shared_documents(
    annotators: Mapping[str, ById], layer: Layer, scheme: Scheme, by_sentence: bool = False
) -> Iterator[WorkedDocument]:
    """The documents that two or more annotators have, ready to be counted.

    Annotators are numbered from 1 as they come, and documents in the order of their ids. At the end
    `annotators` is emptied, so that the figures have its memory. Freed one by one, little of it would come back.
    """
    if by_sentence and layer not in SENTENCE_LAYERS:
        raise InputError(f"{layer} are compared on whole documents, and not by sentence")
    for number, id in enumerate(sorted({id for documents in annotators.values() for id in documents})):
        held = {person: own[id] for person, own in enumerate(annotators.values(), 1) if id in own}
        if len(held) > 1:
            source = max(document.source for document in held.values())
            works = [
                Work(person, document.spans if layer == "spans" else as_scheme_reads(document, scheme))
                for person, document in held.items()
            ]
            worked = WorkedDocument(number, max(document.text for document in held.values()), works, source)
            if by_sentence:
                worked.cut_into_sentences(max((document.sections for document in held.values()), key=len))
            yield worked
    for own in annotators.values():
        own.clear()


def summarise(
    names: list[str], documents: Iterable[WorkedDocument], layer: Layer, scheme: Scheme, match: MatchCriterion
) -> dict[str, Any]:
    """F for any layer, and what only that layer has. Spans that have concept ids come with the agreement on those."""
    counting, of_ids = Counting(layer, scheme), Counting("concepts", scheme)
    for document in documents:
        counting.add(document)
        versions = (Annotations.from_compact(work.kept) for work in document.works)
        if layer == "spans" and any(items(version, "concepts", scheme) for version in versions):
            of_ids.add(document)
    # The parts' small objects lie among the documents', and would keep that memory from the system.
    packed = [{name: facts.pack() for name, facts in own.tables().items()} for own in (counting, of_ids)]
    del counting, of_ids
    gc.collect()
    tables, ids = (
        {name: Facts.joined(COLUMNS[name], [Facts.unpack(one)]) for name, one in own.items()} for own in packed
    )
    found = _of_layer(names, tables, layer, scheme, match)
    if ids["pairs"]:
        found["concepts"] = _of_layer(names, ids, "concepts", scheme, match)
    return found


def _of_layer(
    names: list[str], facts: Mapping[str, Facts], layer: Layer, scheme: Scheme, match: MatchCriterion
) -> dict[str, Any]:
    pairs = facts["pairs"]
    found = {"layer": layer, **_scores(names, pairs, layer, match, PARTIAL_CREDIT)}
    if layer == "spans":
        _add_span_measures(found, facts)
    elif layer == "concepts":
        found["end_to_end"] = _scores(names, facts["end_to_end"], layer, match, PARTIAL_CREDIT)
    elif layer == "relations":
        shared = on_shared_ends(facts["shared_ends"], match)
        found["shared_ends"] = _scores(names, shared, layer, match, [match])  # the criterion decides what is shared
    elif layer == "categories":
        found["kappa"] = _kappas(names, pairs, scheme)
    return found


def _scores(
    names: list[str], pairs: Facts, layer: Layer, match: MatchCriterion, criteria: Iterable[MatchCriterion]
) -> dict[str, Any]:
    chosen = Agreement(pairs, match, layer=layer)
    averaged = Agreement(pairs, match, per_document=True, intervals=False)
    scores = {each: chosen.matching(each, intervals=False) for each in criteria}
    sums = pairs.sums(("first", "second"), *Matches.__struct_fields__)
    by_sentence = "sentence" in unit_columns(pairs)

    def figures(pair: Pair | None = None, label: str | None = None) -> dict[str, Any]:
        f, n = chosen.micro(pair, label), chosen.annotations(pair, label)
        test = None if f.value is None else proportion_test(f.value, n, RELIABLE_F)
        return {
            **({"f": f.value} if label else {"micro_f": f.value, "macro_f": scores[match].macro(pair).value}),
            **_interval(f),
            "band": None if f.value is None else band(f.value),
            **{f"{each}_f": agreement.micro(pair, label).value for each, agreement in scores.items()},
            "document_mean_f": (averaged.micro(pair, label) if label else averaged.macro(pair)).value,
            "annotations": n,
            "margin": test and test.margin,
            "z": test and test.z,
        }

    def pair_figures(first: int, second: int) -> dict[str, Any]:
        pair, counts = (first, second), Matches.__struct_fields__
        return {
            "annotators": [names[first - 1], names[second - 1]],
            "documents": chosen.documents_by_pair.get(pair, 0),
            **({"sentences": chosen.units_by_pair.get(pair, 0)} if by_sentence else {}),
            **figures(pair),
            **{name: sums[pair][name] if pair in sums else 0 for name in counts},
            "labels": {
                label: scores[match].micro(pair, label).value
                for label in chosen.labels
                if chosen.annotations(pair, label)
            },
        }

    each_pair = [pair_figures(*pair) for pair in combinations(range(1, len(names) + 1), 2)]
    defined = [pair["micro_f"] for pair in each_pair if pair["micro_f"] is not None]
    return {
        "match": match,
        "annotators": names,
        "documents": chosen.documents,
        **({"sentences": chosen.units} if by_sentence else {}),
        **figures(),
        "sd_over_pairs": pstdev(defined) if defined else None,
        "pairs": each_pair,
        "labels": {label: figures(label=label) for label in chosen.labels},
    }


def _add_span_measures(found: dict[str, Any], facts: Mapping[str, Facts]) -> None:
    disagreements = alpha.by_label(facts["sheets"], facts["spans"])
    pooled = sum(disagreements.values(), alpha.Disagreement())
    for label, figures in found["labels"].items():
        figures["alpha"] = disagreements[label].alpha
    found["knowtator"] = {
        "pairwise": structs.asdict(knowtator.pairwise(facts["pairs"], facts["differences"])),
        "all_way": structs.asdict(knowtator.all_way(found["annotations"], facts["differences"])),
    }
    if "sentences" in found:
        found["spans_left_out"] = facts["sheets"].total("unplaced")
    found |= {"alpha": pooled.alpha, "alpha_merged_spans": pooled.merged, "attributes": _attribute_kappas(facts)}


def _attribute_kappas(facts: Mapping[str, Facts]) -> list[dict[str, Any]]:
    return [
        {"label": label, "attribute": name, **structs.asdict(found), "kappa": found.kappa.value}
        for (label, name), found in kappa.by_attribute(facts["attributes"]).items()
    ]


def _kappas(names: list[str], pairs: Facts, scheme: Scheme) -> list[dict[str, Any]]:
    def figures(found: category_kappa.Kappa) -> dict[str, Any]:
        return {**structs.asdict(found), "kappa": found.kappa.value, **_interval(found.kappa)}

    rows = []
    for question in category_kappa.questions(scheme, pairs.distinct("label")):
        answers = category_kappa.answers_to(question, pairs)
        each_pair = [
            {
                "annotators": [names[first - 1], names[second - 1]],
                **figures(category_kappa.of(answers.where(first=first, second=second))),
            }
            for first, second in answers.sums(("first", "second"))
        ]
        about = {"question": question.name, "categories": question.labels}
        rows.append({**about, **figures(category_kappa.of(answers)), "pairs": each_pair})
    return rows


def _interval(estimate: Estimate) -> dict[str, Any]:
    return {"interval": None if estimate.low is None else [estimate.low, estimate.high], "note": estimate.note}
