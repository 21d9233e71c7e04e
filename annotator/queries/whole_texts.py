"""Puts sentences' annotations back on the texts that they were cut from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from django.template.defaultfilters import pluralize

from annotator.formats import Notices
from annotator.models import Project, SourceText, StoredDocument
from annotator.text import Document
from annotator.text.label_mapping import overfull_groups
from annotator.text.relation_order import in_label_order
from annotator.text.sentences import join_sentences


class _Gathering:
    """One annotator's sentences of one text, so far."""

    def __init__(self, sources: list[int]) -> None:
        self.sources = sources
        self.sentences: list[Document] = []
        self.missing = set(
            chain.from_iterable(SourceText.objects.filter(id__in=sources).values_list("starts", flat=True))
        )
        self._offsets = sorted(self.missing)

    def add(self, sentence: Document) -> None:
        """Sentences that a span or a relation joins are one document, which stands for all of them."""
        self.sentences.append(sentence)
        first, stop = (bisect_left(self._offsets, sentence.offset + by) for by in (0, len(sentence.text)))
        self.missing.difference_update(self._offsets[first:stop])


def on_whole_texts(
    project: Project, found: Iterable[tuple[int | None, Document]], notices: Notices
) -> Iterator[Document]:
    """Joins each annotator's sentences into their source text. `found` has each document after that text's id.

    A text goes out once all its sentences are there: unfinished ones must not read as having no annotations.
    """
    twins = _twins(project)
    waiting: dict[tuple[int, str], _Gathering] = {}
    written: set[tuple[int, str]] = set()
    for source_id, document in found:
        if source_id is None:
            yield document
            continue
        sources = twins.get(source_id, [source_id])
        if (key := (sources[0], document.annotator)) in written:
            notices.add("Sentences left out, since their text was split in two ways", document.id)
            continue
        if key not in waiting:
            waiting[key] = _Gathering(sources)
        waiting[key].add(document)
        if not waiting[key].missing:
            written.add(key)
            source = SourceText.objects.get(id=sources[0])
            whole = Document(source.name, source.text, (), source.meta, "", source.sections)
            whole = join_sentences(whole, waiting.pop(key).sentences)
            # A sentence may lack the mentions that tell which of two concepts comes first.
            whole = whole.annotated(
                in_label_order(whole.annotations, lambda one: project.scheme.find(one.label, "relation"))
            )
            for group in overfull_groups(project.scheme, whole.annotations, by_name=True):
                notices.add(f"Texts with several categories of “{group.name}”, since their sentences differ", whole.id)
            yield whole
    for left in waiting.values():
        notices.add(_why_left_out(left), left.sentences[0].source)


def _why_left_out(text: _Gathering) -> str:
    """The cause that no more labelling would mend comes first."""
    rows = StoredDocument.objects.filter(source_text__in=text.sources).order_by("batch__number")
    stored = list(rows.values_list("offset", "batch__number", "batch__visible"))
    out_of_view = text.missing - {offset for offset, _, visible in stored if visible}
    if numbers := list(dict.fromkeys(number for offset, number, _ in stored if offset in out_of_view)):
        batches = f"batch{pluralize(len(numbers), 'es')} {', '.join(map(str, numbers))}"
        way_out = "restore that under Settings › Delete and restore, or export the sentences one by one"
        return f"Texts left out, since some of their sentences are in the deleted {batches} ({way_out})"
    if out_of_view:
        way_out = "upload the text again for the rest, or export the sentences one by one"
        return f"Texts left out, since some of their sentences were not in the sample, or were removed ({way_out})"
    return "Texts left out, since only some of their sentences are done and in this export"


def _twins(project: Project) -> dict[int, list[int]]:
    """A text whose sentences came in several uploads, such as a sample and then the rest, is stored for each."""
    named: dict[str, list[int]] = defaultdict(list)
    for pk, name in SourceText.objects.filter(upload__project=project).in_view().values_list("id", "name"):
        named[name].append(pk)
    twins: dict[int, list[int]] = {}
    for ids in (ids for ids in named.values() if len(ids) > 1):
        same: dict[str, list[int]] = defaultdict(list)
        for pk, text in SourceText.objects.filter(id__in=ids).order_by("id").values_list("id", "text"):
            same[text].append(pk)
            twins[pk] = same[text]
    return twins
