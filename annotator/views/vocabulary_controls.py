"""The part of a span label's form that ties it to vocabularies."""

from typing import NamedTuple

from annotator.models import Project
from annotator.views.forms import Form
from annotator.vocabularies import offered, title_of


class Box(NamedTuple):
    value: str
    text: str
    chosen: bool
    fits: bool  # the label's name makes it likely
    has_ids: bool


class Controls(NamedTuple):
    boxes: list[Box]  # the chosen and the fitting first
    is_open: bool
    hint: str  # the title of one that fits, while none is chosen


def tie_controls(project: Project, form: Form) -> Controls:
    known, chosen, name = offered(project), form["vocabularies"].value or [], form["name"].value or ""
    boxes = [Box(one, title_of(one, known), True, False, True) for one in chosen if one not in known]
    boxes += [Box(one.name, one.title, one.name in chosen, one.fits(name), one.has_ids) for one in known.values()]
    boxes.sort(key=lambda box: (not box.chosen, not box.fits))
    is_open = bool(chosen or form["concept_ids"].value or form["concept_ids"].errors)
    return Controls(boxes, is_open, "" if chosen else next((box.text for box in boxes if box.fits), ""))
