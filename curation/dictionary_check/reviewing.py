"""The lead's review of the phrases that the dictionary check missed."""

from collections.abc import Iterable, Sequence

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator import history
from annotator.errors import InputError
from annotator.models import Job, Project, StoredDocument, User
from annotator.queries.finding import yet_to_label
from annotator.text import Span
from annotator.text.folding import phrase_key
from curation.dictionary_check.checking import follow, phrase_of, start_check
from curation.gold.following import make_again
from curation.gold.rules.precision import Example, moved_onto
from curation.history import MissesReviewed
from curation.models import MissedPhrase
from preannotate.actions import terms
from preannotate.sources import digest, label_named

Verdict = MissedPhrase.Verdict


@transaction.atomic
def review(
    project: Project, reviewer: User | None, *, phrases: Sequence[MissedPhrase], verdict: str, term: str = ""
) -> Job:
    """Gives these phrases a verdict, or takes theirs back if it is empty, and has the figure computed again."""
    fixes_change = verdict == Verdict.NEAR or any(miss.verdict == Verdict.NEAR for miss in phrases)
    with history.unrecorded():
        changed = sum(_give_verdict(project, reviewer, miss, verdict, term) for miss in phrases)
        if fixes_change:
            make_again(project)  # gold by rule rests on the fixes
        job = start_check(project)
    if changed:
        history.record(project, MissesReviewed(changed, verdict))
    return job


def _give_verdict(project: Project, reviewer: User | None, miss: MissedPhrase, verdict: str, term: str) -> bool:
    """Says whether it is another than the phrase had. A gap's phrase is an added term for as long as it is a gap."""
    before = miss.verdict, miss.term, miss.lapsed
    if miss.verdict == Verdict.GAP != verdict:
        for added in project.added_terms.filter(key=digest(phrase_key(miss.phrase))):
            if phrase_of(project, added.label, added.phrase) == phrase_of(project, miss.label, miss.phrase):
                terms.withdraw(added)
    if verdict == Verdict.GAP:
        terms.add_term(project, reviewer, term=miss.phrase, label=miss.label)
    miss.term = _checked_fix(project, miss, term or miss.proposal) if verdict == Verdict.NEAR else ""
    miss.verdict, miss.reviewer, miss.reviewed_at = verdict, reviewer, timezone.now()
    miss.lapsed = False
    miss.save()
    return before != (miss.verdict, miss.term, miss.lapsed)


def _checked_fix(project: Project, miss: MissedPhrase, term: str) -> str:
    if not phrase_key(term):
        raise InputError(f"Write the words that “{miss.phrase}” should have covered.", field="term")
    if all(moved_onto(term, span, document.text) == span for document, span in examples_of(project, [miss])[miss.id]):
        raise InputError(f"The text has no other words “{term}” where “{miss.phrase}” was marked.", field="term")
    return term


def misses(
    project: Project, viewer: User, *, label: str = "", show: str = "waiting"
) -> QuerySet[MissedPhrase] | list[MissedPhrase]:
    """The missed phrases to list, without what only documents that the viewer has yet to label would tell them."""
    follow(project)
    found = _misses(project, label, show)
    if not (hidden := set(yet_to_label(project, viewer))):
        return found
    for miss in found:
        miss.examples = [example for example in miss.examples if example["document"] not in hidden]
    return [miss for miss in found if miss.examples]


def _misses(project: Project, label: str, show: str) -> QuerySet[MissedPhrase]:
    """Those that wait come with the most frequent first, and last those that a rule finds."""
    found = project.missed_phrases.exclude(spans=0).select_related("reviewer")
    if label:
        wanted = label_named(label, project.scheme)
        found = found.filter(label__in=[old for old, now in project.scheme.by_reference.items() if now == wanted])
    if show == "reviewed":
        return found.exclude(verdict="").order_by("-reviewed_at", "id")
    found = found.filter(verdict="").order_by("by_rule", "-spans", "id")
    return {"near": found.exclude(proposal=""), "rule": found.filter(by_rule=True)}.get(show, found)


def examples_of(project: Project, misses: Iterable[MissedPhrase]) -> dict[int, list[tuple[StoredDocument, Span]]]:
    """Where each missed phrase was marked, by its id."""
    examples = {miss.id: msgspec.convert(miss.examples, list[Example]) for miss in misses}
    documents = StoredDocument.objects.of(project).only("name", "text")
    found = documents.in_bulk({example.document for own in examples.values() for example in own})
    return {pk: [(found[e.document], e.span) for e in own if e.document in found] for pk, own in examples.items()}
