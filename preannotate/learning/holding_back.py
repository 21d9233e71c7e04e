"""How often the learner keeps a source's suggestions from people."""

from collections import Counter
from dataclasses import dataclass, field

from annotator.models import Project, User
from annotator.queries.finding import yet_to_label
from annotator.text.annotations import NOTHING
from annotator.text.folding import phrase_key
from preannotate.learning.examples import learning_of
from preannotate.models.learning import Mode, StaticSuggestions
from preannotate.sources.rules import source_name

LATEST = 200  # documents
COMMONEST = 10  # phrases


@dataclass
class HeldBack:
    """One source's suggestions in the documents that the learner did last."""

    name: str = ""
    documents: int = 0
    suggested: int = 0
    phrases: Counter[str] = field(default_factory=Counter)
    terms: Counter[str] = field(default_factory=Counter)  # by the key of the dictionary's term

    @property
    def held_back(self) -> int:
        return self.phrases.total()

    @property
    def commonest(self) -> list[tuple[str, int]]:
        return self.phrases.most_common(COMMONEST)


def held_back(project: Project, viewer: User) -> dict[str, HeldBack]:
    """By the source's name, for those of which it held any back."""
    if learning_of(project).mode == Mode.OFF:
        return {}
    latest = StaticSuggestions.objects.filter(project=project, document__batch__visible=True).order_by("-id")
    latest = latest.exclude(document__in=yet_to_label(project, viewer))
    rows = list(latest.values_list("spans", "document__suggestions", "document__text")[:LATEST])
    sources: dict[str, HeldBack] = {}
    for static, suggestions, text in rows:
        shown = {span.key for span in project.scheme.resolved(suggestions or NOTHING).spans}
        for span in project.scheme.resolved_spans(static):
            name = source_name(span)
            source = sources[name] = sources.get(name) or HeldBack(name, len(rows))
            source.suggested += 1
            if span.key not in shown:
                source.phrases[span.quote(text).lower()] += 1
                source.terms[phrase_key(span.entry)] += 1
    return {name: source for name, source in sorted(sources.items()) if source.held_back}
