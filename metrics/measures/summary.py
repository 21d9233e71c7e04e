"""Every agreement figure for a set of annotators' documents, as `agree --json` prints it."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from statistics import pstdev
from typing import Any

from msgspec import structs

from metrics.measures import alpha, kappa, knowtator
from metrics.measures.agreement import Agreement, Pair
from metrics.measures.counting import Work, WorkedDocument
from metrics.measures.facts import Facts
from metrics.measures.files import ById
from metrics.measures.intervals import RELIABLE_F, band, proportion_test
from metrics.measures.matches import PARTIAL_CREDIT, MatchCriterion, Matches


def shared_documents(annotators: Mapping[str, ById]) -> Iterator[WorkedDocument]:
    """The documents that two or more annotators have, ready to be counted.

    Annotators are numbered from 1 as they come, and documents in the order of their ids.
    """
    for number, id in enumerate(sorted({id for documents in annotators.values() for id in documents})):
        held = {person: own[id] for person, own in enumerate(annotators.values(), 1) if id in own}
        if len(held) > 1:
            source = max(document.source for document in held.values())
            works = [Work(person, document.spans) for person, document in held.items()]
            yield WorkedDocument(number, max(document.text for document in held.values()), works, source)


def summarise(names: list[str], facts: Mapping[str, Facts], match: MatchCriterion) -> dict[str, Any]:
    pairs, differences = facts["pairs"], facts["differences"]
    chosen, averaged = Agreement(pairs, match), Agreement(pairs, match, per_document=True, intervals=False)
    scores = {each: chosen.matching(each, intervals=False) for each in PARTIAL_CREDIT}
    sums = pairs.sums(("first", "second"), *Matches.__struct_fields__)
    disagreements = alpha.by_label(facts["sheets"], facts["spans"])
    pooled = sum(disagreements.values(), alpha.Disagreement())

    def figures(pair: Pair | None = None, label: str | None = None) -> dict[str, Any]:
        f, n = chosen.micro(pair, label), chosen.annotations(pair, label)
        test = None if f.value is None else proportion_test(f.value, n, RELIABLE_F)
        return {
            **({"f": f.value} if label else {"micro_f": f.value, "macro_f": scores[match].macro(pair).value}),
            "interval": None if f.low is None else [f.low, f.high],
            "note": f.note,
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
        **figures(),
        "sd_over_pairs": pstdev(defined) if defined else None,
        "pairs": each_pair,
        "labels": {label: figures(label=label) | {"alpha": disagreements[label].alpha} for label in chosen.labels},
        "knowtator": {
            "pairwise": structs.asdict(knowtator.pairwise(pairs, differences)),
            "all_way": structs.asdict(knowtator.all_way(chosen.annotations(), differences)),
        },
        "alpha": pooled.alpha,
        "alpha_merged_spans": pooled.merged,
        "attributes": [
            {"label": label, "attribute": name, **structs.asdict(found), "kappa": found.kappa.value}
            for (label, name), found in kappa.by_attribute(facts["attributes"]).items()
        ],
    }
