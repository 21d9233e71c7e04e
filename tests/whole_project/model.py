"""What a project should hold, in a few dictionaries that share no code with the product.

A text is three words. A span is a word's place and a label, and may have a value. A label goes by its first name.
The category is a span at no word's place. Links are compared by the places that they join.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

CATEGORY = (-1, "Relevant")


@dataclass
class Sheet:
    document: str
    person: str
    round: int
    purpose: str
    spans: dict  # the values by place and label, as they were drawn
    links: set  # the keys of each one's ends, as they were drawn
    finished: bool = False


@dataclass
class Import:
    role: str
    person: str
    spans: dict  # by document
    undone: bool = False
    deleted: list = field(default_factory=list)  # the batches that went when it was undone


class Model:
    def __init__(self):
        self.batch_of, self.deleted, self.removed = {}, set(), set()
        self.merged_into, self.sheets, self.imports = {}, {}, {}
        self.pools = {}  # by document and round: the work that adjudicators were given

    def today(self, label):
        return self.today(self.merged_into[label]) if label in self.merged_into else label

    def merged(self, spans):
        """Twins become one span, with the values of both."""
        values = defaultdict(set)
        for (place, label), own in spans.items():
            values[place, self.today(label)] |= set(own)
        return dict(values)

    def documents(self):
        return [name for name, batch in self.batch_of.items() if batch not in self.deleted]

    def rounds(self, document, person):
        own = (s for s in self.sheets.values() if (s.document, s.person, s.purpose) == (document, person, "label"))
        return sorted(own, key=lambda sheet: sheet.round)

    def with_later_rounds(self, sheet):
        """They started from this one, so they get its edits too."""
        later = [s for s in self.rounds(sheet.document, sheet.person) if s.round > sheet.round]
        return (sheet, *(later if sheet.purpose == "label" else ()))

    def link(self, sheet, head, tail):
        for one in self.with_later_rounds(sheet):
            one.links.add((head, tail))

    def links(self, document, person):
        """The places that the links of the person's latest finished round join."""
        done = [sheet for sheet in self.rounds(document, person) if sheet.finished]
        return {(head[0], tail[0]) for sheet in done[-1:] for head, tail in sheet.links if head[0] != tail[0]}

    def edit(self, sheet, key, values):
        """Values of None remove the span, and its links."""
        for one in self.with_later_rounds(sheet):
            if values is None:
                one.links = {ends for ends in one.links if key not in [(at, self.today(label)) for at, label in ends]}
            one.spans = {k: v for k, v in one.spans.items() if (k[0], self.today(k[1])) != key}
            if values is not None:
                one.spans[key] = values

    def work(self, document):
        """Each person's latest finished round."""
        done = (s for s in self.sheets.values() if s.document == document and s.purpose == "label" and s.finished)
        work = {sheet.person: sheet.spans for sheet in sorted(done, key=lambda sheet: sheet.round)}
        return work | {one.person: one.spans[document] for one in self.standing_imports("annotations", document)}

    def standing_imports(self, role, document):
        return [one for one in self.imports.values() if one.role == role and not one.undone and document in one.spans]

    def pool(self, document):
        return sorted(sorted(spans.items()) for spans in self.work(document).values())

    def allowed_gold(self, document, origin):
        """The sets of spans that settled, current gold of this origin could have."""
        if origin == "imported":
            return [set(self.merged(one.spans[document])) for one in self.standing_imports("gold", document)]
        if origin == "adjudicated":
            decided = (s for s in self.sheets.values() if s.document == document and s.purpose != "label")
            current = (s for s in decided if s.finished and self.pools[document, s.round] == self.pool(document))
            return [set(self.merged(sheet.spans)) for sheet in current]
        work = self.work(document)
        votes = Counter(key for spans in work.values() for key in self.merged(spans))
        if not work or any(2 * count == len(work) for count in votes.values()):
            return []
        return [{key for key, count in votes.items() if 2 * count > len(work)}]
