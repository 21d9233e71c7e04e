"""The report's methods paragraph, from what the project's settings and work really are."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from annotator.models import Batch, User
from annotator.text.layers import Layer, labels_in
from annotator.wording import some
from metrics.figures.agreement import gains
from metrics.figures.savings import saved
from metrics.figures.significance import designs_of
from metrics.figures.study import Study
from metrics.figures.suggestions import shown_spans
from metrics.figures.wording import BY_SENTENCE
from metrics.measures import savings
from metrics.measures.bootstrap import DRAWS, ENOUGH_TEXTS
from metrics.measures.counting import ASSISTED, SCRATCH
from metrics.measures.significance import CONTROLS
from preannotate.sources.rules import RULE

MATCHES = {"lenient": "the same label and overlapping offsets", "strict": "the same label and offsets"}
LAYER_METHODS: dict[Layer, str] = {
    "concepts": "Concept ids are compared on the spans that both people marked exactly, where an id against none is a "
    "disagreement, and end to end, where a match needs the span and the id.",
    "attributes": "Attributes are compared on the spans that both people marked exactly, by F and by Cohen's kappa.",
    "relations": "Two relations match if they have the same label and matching ends, in either order if the label has "
    "no direction; F is given end to end, and again for the relations whose two ends both people marked.",
    "categories": "Categories are compared by F and by kappa, Cohen's for two people and Fleiss's for more, with each "
    "one-of group as a nominal variable and each other category as yes or no; documents with no category count.",
}


def paragraph(study: Study) -> str:
    if not study.final("sheets"):
        return "No document has been finished yet."
    parts = (" ".join(part(study)) for part in (_material, _design, _analysis, _layers))
    return "\n\n".join(filter(None, parts))


def _material(study: Study) -> Iterator[str]:
    sheets, project = study.final("sheets"), study.project
    people, labels = sheets.distinct("annotator"), [label.name for label in labels_in(project.scheme, study.layers[0])]
    simulated = User.objects.filter(id__in=people, simulated=True).count()
    groups = Counter(group for person in people if (group := study.groups.get(person)))
    kinds = [f"{n} {group}" for group, n in sorted(groups.items())]
    who = some(len(people), "simulated annotator" if simulated == len(people) else "annotator")
    kinds += [f"{simulated} of them simulated"] if 0 < simulated < len(people) else []
    who += f" ({', '.join(kinds)})" if kinds else ""
    yield (
        f"{who} labelled {some(sheets.group('document').size, 'document')} "
        f"in {sheets.group('batch').size:,} of {some(Batch.objects.of(project).count(), 'batch', 'es')}, "
        f"with {some(len(labels), 'label')}: {'; '.join(labels)}."
    )
    for layer in study.layers[1:]:
        if layer in ("relations", "categories"):
            yield f"The {layer} were: {'; '.join(label.name for label in labels_in(project.scheme, layer))}."
    if study.scope.layer and study.layers[1:]:
        yield f"The figures are of {study.layer} only."
    if study.label:
        yield f"The figures are of the label {study.label_name(study.label)} only."
    if study.scope.annotator:
        yield "The figures are of this annotator's work only, and of the pairs that they are in."
    if chosen := len(set(study.targeted).intersection(study.stored("sheets").distinct("document"))):
        yield f"The learner chose {some(chosen, 'labelled document')} from a pool. " + (
            "The figures leave those out."
            if study.scope.sample
            else "The figures include those, so do not stand for it."
        )
    if project.as_published:
        yield f"The project re-runs the study of the preset “{project.preset}” with its published rules only."
    yield f"Two people or more labelled {some(study.final('pairs').group('document').size, 'document')}."
    if study.pseudonymous:
        yield "People appear under pseudonyms."
    if imported := len(sheets.where(imported=1)):
        yield (
            f"Documents were labelled {some(imported, 'time')} in another tool. Such work is taken to be from scratch, "
            "and counts for agreement but not for effort."
        )
    if (rounds := max(sheets.distinct("round"))) > 1 and not study.scope.round:
        yield f"There were up to {rounds} rounds; agreement is of each person's latest, and effort of the first."


def _design(study: Study) -> Iterator[str]:
    counts = {condition: len(study.sheets.where(condition=condition)) for condition in (ASSISTED, SCRATCH)}
    if not counts[ASSISTED]:
        if counts[SCRATCH]:
            yield "All work in Forelabel was done from scratch."
        return
    yield f"Documents were labelled {some(counts[ASSISTED], 'time')} assisted, and {counts[SCRATCH]:,} from scratch."
    if origins := ["rules" if each == RULE else each for each in shown_spans(study).distinct("origin") if each]:
        yield f"The sources of the suggestions were: {'; '.join(origins)}."
    given = list(
        study.assignments.filter(round=1).order_by("user", "id").values_list("user", "batch__number", "condition")
    )
    planned = {(person, batch): condition for person, batch, condition in given}
    done = study.sheets.sums(("annotator", "batch", "condition"))
    controlled = {key[:2] for key in done if key[2] == SCRATCH and planned.get(key[:2]) == ASSISTED}
    if controlled:
        control = sum(done[*key, SCRATCH]["rows"] for key in controlled)
        share = control / sum(sums["rows"] for key, sums in done.items() if key[:2] in controlled)
        batches = some(len({batch for _, batch in controlled}), "assisted batch", "es")
        yield f"In {batches}, a random {share:.0%} of the documents came without suggestions, as a control."
    turns = [one[2] != next_[2] for one, next_ in pairwise(given) if one[0] == next_[0]]
    if turns and all(turns):
        yield "Each annotator's batches alternated between the two conditions."


def _analysis(study: Study) -> Iterator[str]:
    match = MATCHES[study.scope.match] if "spans" in study.layers else "the same label"
    f = f"{study.scope.match} F" if "spans" in study.layers else "F"
    whose = f" on {study.layers[0]}" if study.layers[1:] else ""
    yield (
        f"Agreement{whose} is the mean over pairs of {f}, where a match has {match}, "
        f"and is given for each condition; the threshold for reliability was {100 * study.thresholds.agreement:g} "
        f"(Moreno et al. 2017). Its 95% intervals come from {DRAWS:,} seeded bootstrap draws of source texts, or of "
        f"their sentences where there are fewer than {ENOUGH_TEXTS}. Actions follow Névéol et al. (2011). Time is "
        "active plus verification time, recorded in the browser."
    )
    if study.unit == "sentence":
        yield BY_SENTENCE
    if designs_of(study):
        yield (
            "The conditions are compared by t tests with jackknife errors, which leave out a shared document or batch "
            "as a whole; the rank tests of Névéol et al. (2011) stand beside them."
        )
    if gains(study):
        yield "Agreement is compared between the conditions by the bootstrap, beside rank tests over the pairs."
    if any(design.name == CONTROLS for design in designs_of(study)):
        yield "Both set each person's control documents against as many assisted ones, drawn from the same batch."
    saving = saved(study, "ms")
    if saving.value is None:
        yield f"Time saved is undefined: {saving.note}."
    elif study.scope.batch:
        yield "Time saved compares the batch's assisted work with the same annotators' pooled work from scratch."
    elif saving.note in savings.CONFOUNDED.values() or saving.low is None:
        yield f"Time saved compares each annotator's work in the two conditions; {saving.note}."
    else:
        yield (
            "Time saved comes from a log-linear model of mean time with terms for annotator, practice and text "
            "length, with standard errors clustered by document, or by batch where whole batches are compared."
        )


def _layers(study: Study) -> Iterator[str]:
    yield from (LAYER_METHODS[layer] for layer in study.layers if layer != "spans")
    if study.layers != ["spans"]:
        yield (
            "Beyond spans, an action is a value set, changed or cleared, or a relation or category added or removed; "
            "what only follows an edit of its span is none."
        )
    if study.layers[1:] and {"relations", "categories"}.intersection(study.layers):
        yield (
            "Time that led to an edit of a relation or a category goes to that layer, and the rest to the "
            f"{study.layers[0]}."
        )
