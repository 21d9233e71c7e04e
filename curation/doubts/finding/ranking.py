"""All of a corpus's doubts, in one ranking."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import accumulate, chain
from math import exp, log

from msgspec import structs

from annotator.progress import ProgressCallback, no_progress
from annotator.text import Document, Scheme, Span
from annotator.text.edits import Edit
from curation.doubts.finding.doubt import Doubt
from curation.doubts.finding.fixes import edits_for
from curation.doubts.finding.folds import CrossValidation, Prepare, Probabilities
from curation.doubts.finding.surroundings import Surroundings
from curation.doubts.finding.suspects import Suspect, by_learner, by_usage, cutting_words, odd_concepts
from curation.doubts.finding.usage import ConceptUsage, TokenisedText, Usage, View
from curation.doubts.finding.weighing import Evidence, evidence_for, log_odds, views_for
from curation.doubts.finding.wording import reason_for

LEAST_ODDS = -2.5  # a suspect with less is no doubt
SAME_PHRASE, SAME_DOCUMENT = 1.0, 0.4  # how far each further doubt of one steps back, so that none fills the top
RARELY = 0.02  # in a corpus in which more of the spans cut through words, that is meant
NEVER = 0.003  # what fewer of the spans do, the corpus does not do
_PASS = 0.05  # what it costs to go over a document once, beside a step of the learner


def find_doubts(
    documents: Sequence[Document],
    scheme: Scheme,
    prepare: Prepare,
    progress: ProgressCallback = no_progress,
    among: Collection[str] | None = None,
) -> list[Doubt]:
    """The likeliest errors first, with at most one for each place. The same corpus always gives the same list.

    `progress` gets hundredths. With `among`, only the documents with those ids are searched, against all.
    """
    searched = {at for at, one in enumerate(documents) if among is None or one.id in among}
    if not searched:
        return []
    validation = CrossValidation(documents, searched, prepare, scheme)
    total, done = validation.steps + _PASS * (3 * len(documents) + 2 * len(searched)), 0.0

    def step(size: float = 1) -> None:
        nonlocal done
        done += size
        progress(min(100, int(100 * done / total)), 100)

    probabilities = validation.probabilities(step)
    return ranked(list(Search(documents, scheme, lambda: step(_PASS)).doubts(probabilities)))


class Search:
    """Goes over the corpus a few times, and holds the tokens of one document at a time."""

    def __init__(self, documents: Sequence[Document], scheme: Scheme, step: Callable[[], None]) -> None:
        self._documents, self._scheme, self._step = documents, scheme, step
        self._concepts, self._surroundings, self._whole_words = ConceptUsage(), Surroundings(), False
        self._offsets = [0, *accumulate(len(one.text) for one in documents)]

    def doubts(self, probabilities: Mapping[int, Probabilities]) -> Iterator[tuple[float, str, Doubt]]:
        """Each with its log odds and its phrase, in the documents that have probabilities."""
        suspects, views = self._suspects(probabilities)
        usage = self._counted(Usage({key for key, *_ in views}, views))
        for (text, likely), own in zip(self._searched(probabilities), suspects, strict=True):
            here = usage.within(text)
            for suspect in own:
                evidence = evidence_for(suspect, text, usage, here, likely)
                evidence = evidence._replace(surroundings=self._surroundings.log_ratio(text, suspect))
                if log_odds(evidence) <= LEAST_ODDS:
                    continue
                if edits := edits_for(suspect, text, self._concepts, self._scheme):
                    yield _doubt(text, text.tokens.key(*suspect.place), evidence, edits, suspect[1:])
            for span, key, concept, elsewhere, nearby in odd_concepts(text, self._concepts):
                evidence = Evidence("concept", {"phrase": elsewhere, "spelling": elsewhere, "nearby": nearby})
                if log_odds(evidence) > LEAST_ODDS:
                    edit = Edit(span.bare(), span.bare().replace(concept=concept))
                    yield _doubt(text, key, evidence, (edit,), (span.label, span.concept, concept))

    def _suspects(self, probabilities: Mapping[int, Probabilities]) -> tuple[list[list[Suspect]], set[View]]:
        """Each document's, and the views by which to weigh them."""
        keys: set[str] = set()
        spans = cutting = in_compounds = 0
        for text in self._voters():
            keys.update(text.tokens.key(first, stop) for first, stop, _ in text.spans)
            self._concepts.add(text)
            self._surroundings.add(text)
            spans, cutting = spans + len(text.spans), cutting + len(list(cutting_words(text)))
            in_compounds += sum(text.is_in_compound(span[:2]) for span in text.spans)
        self._whole_words = (in_compounds + 1) / NEVER <= spans
        usage, suspects, views = self._counted(Usage(keys)), [], set[View]()
        for text, likely in self._searched(probabilities):
            proposed = chain(by_usage(text, usage), by_learner(text, likely))
            own = {one for one in proposed if all(text.can_be_span(span[:2]) for span in one.added)}
            own.update(cutting_words(text) if cutting <= max(1, RARELY * spans) else ())
            views.update(view for one in own for view in views_for(one, text))
            suspects.append(sorted(own))
        return suspects, views

    def _counted(self, usage: Usage) -> Usage:
        for text in self._voters():
            usage.add(text)
        return usage

    def _voters(self) -> Iterator[TokenisedText]:
        """Copies of a text that are labelled alike have one vote."""
        seen = set()
        for document, offset in zip(self._documents, self._offsets, strict=False):
            content = document.text, tuple((span.key, span.concept) for span in document.spans)
            if content not in seen:
                seen.add(content)
                yield TokenisedText(document, offset, self._whole_words)
            self._step()

    def _searched(self, probabilities: Mapping[int, Probabilities]) -> Iterator[tuple[TokenisedText, Probabilities]]:
        for at, likely in probabilities.items():
            yield TokenisedText(self._documents[at], self._offsets[at], self._whole_words), likely
            self._step()


def _doubt(
    text: TokenisedText, phrase: str, evidence: Evidence, edits: tuple[Edit[Span], ...], fix: object
) -> tuple[float, str, Doubt]:
    spans = [span for edit in edits for span in (edit.before, edit.after) if span]
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    case = blake2b(ascii((phrase, fix)).encode(), digest_size=8).hexdigest()
    doubt = Doubt(text.document.id, start, end, 0, evidence.kind, reason_for(evidence), edits, case)
    return log_odds(evidence), phrase, doubt


def ranked(weighed: list[tuple[float, str, Doubt]]) -> list[Doubt]:
    """The best doubt of each place. One that repeats a phrase or a document steps back, and its score says so."""
    taken: dict[str, set[int]] = {}
    phrases, documents, kept = Counter[str](), Counter[str](), []
    for odds, phrase, doubt in sorted(weighed, key=lambda one: (-one[0], one[2].start, one[2].case)):
        characters = taken.setdefault(doubt.document, set())
        if characters.isdisjoint(range(doubt.start, doubt.end)):
            characters.update(range(doubt.start, doubt.end))
            phrases[phrase] += 1
            documents[doubt.document] += 1
            odds -= SAME_PHRASE * log(phrases[phrase]) + SAME_DOCUMENT * log(documents[doubt.document])
            kept.append((odds, structs.replace(doubt, score=round(1 / (1 + exp(-odds)), 4))))
    return [doubt for _, doubt in sorted(kept, key=lambda one: -one[0])]
