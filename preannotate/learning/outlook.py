"""When to stop: the forecast for each span label of a project."""

from collections import defaultdict
from itertools import compress, count
from math import ceil

from msgspec import Struct

from annotator.charts.kinds import Lines
from annotator.models import Project
from annotator.text import Label
from preannotate.learner.forecast import Forecast, Scored, forecast
from preannotate.learning.learned import Learned, learned_so_far
from preannotate.models.learning import TrainingExample
from preannotate.topic_scores import todays_topic, totals

MOST_READ = 4_000  # examples, spread evenly over all
LITTLE = 0.02  # of F. A gain that is surely smaller is seldom worth as much work again


class Outlook(Struct):
    label: Label
    forecast: Forecast

    @property
    def points(self) -> list[str]:
        """The gain and the ends of its range, in points of F."""
        known = (self.forecast.gain, self.forecast.low, self.forecast.high)
        return [f"{100 * one:+z.1f}".replace("-", "−") for one in known if one is not None]

    @property
    def verdict(self) -> str:
        low, high = self.forecast.low, self.forecast.high
        if low is None or high is None:
            return ""
        return "little to gain" if high < LITTLE else "still improving" if low > 0 else "unclear"

    def chart(self) -> Lines:
        """The curve, and from its end the range of what is to come."""
        told = self.forecast
        measured = {point.documents: point.f for point in told.curve}
        expected, band = {}, []
        if told.f is not None and told.gain is not None and told.low is not None and told.high is not None:
            expected = {told.documents: told.f, 2 * told.documents: told.f + told.gain}
            band = [(told.documents, told.f, told.f), (2 * told.documents, told.f + told.low, told.f + told.high)]
        x = sorted({*measured, *expected})
        lines = {f"{self.label.name} so far": measured} | ({"With twice the work": expected} if expected else {})
        return Lines(x, {name: [*map(own.get, x)] for name, own in lines.items()}, "Documents finished", "F", band)


def outlooks(project: Project, learned: Learned | None = None) -> list[Outlook]:
    """All finished documents count as work, but those that the learner chose give no score."""
    scheme, (ids, _, is_fair) = project.scheme, learned or learned_so_far(project)
    fair = list(compress(zip(ids, count(1)), is_fair))
    places = dict(fair[:: ceil(len(fair) / MOST_READ) or 1])
    # A frozen learner's examples may be from before a merge.
    today = {reference: label.id for reference, label in scheme.by_reference.items()}
    scored: dict[str, list[Scored]] = defaultdict(list)
    unknown_until: dict[str, int] = defaultdict(int)  # work from before a label existed does not count for it
    known: set[str] = set()
    read = TrainingExample.objects.filter(id__in=list(places), topic_scores__isnull=False).order_by("id")
    for pk, labels, scores in read.values_list("id", "labels", "topic_scores"):
        known.update(today.get(label, "") for label in (today if labels is None else labels))
        unknown_until |= {one.id: places[pk] for one in scheme.span_labels if one.id not in known}
        of_spans = ((one, todays_topic(one.topic, scheme)) for one in scores or () if one.topic.layer == "spans")
        for topic, score in totals(one.under(topic) for one, topic in of_spans if topic).items():
            scored[topic.label].append((places[pk], score))

    def of_label(label: Label) -> Forecast:
        start = unknown_until[label.id]
        own = [(place - start, score) for place, score in scored[label.id] if place > start]
        return forecast(own, len(ids) - start, len(places) / len(ids) if places else 1)

    return [Outlook(label, of_label(label)) for label in scheme.span_labels]
