"""Shows an action's serializer as a form, so that the page and the API validate with the same code."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from rest_framework import serializers

from annotator.actions.versions import Versioned, version_of
from annotator.errors import Conflict, InputError
from annotator.serializers import messages_in
from annotator.text.differences import with_both_changes
from annotator.views.versions import FieldChange, as_sent, changes, opened

_WIDGETS = (
    (serializers.BooleanField, "checkbox"),
    (serializers.ManyRelatedField, "checkboxes"),
    (serializers.MultipleChoiceField, "checkboxes"),
    (serializers.RelatedField, "select"),
    (serializers.ChoiceField, "select"),
    (serializers.FileField, "file"),
    (serializers.IntegerField, "number"),
    (serializers.FloatField, "number"),
    (serializers.Field, "text"),
)


@dataclass
class ShownField:
    """What annotator/parts/field.html draws.

    A field's `style` may set `widget`, `placeholder`, `rows` and `hints`, and `open` to offer a value that is not
    among its choices. Its `as_choice`, if it has one, gives today's spelling of a value.
    """

    id: str
    name: str
    field: serializers.Field
    value: Any
    errors: list[str]

    @property
    def widget(self) -> str:
        return self.field.style.get("widget") or next(name for kind, name in _WIDGETS if isinstance(self.field, kind))

    @property
    def options(self) -> list[dict[str, Any]]:
        spelled = getattr(self.field, "as_choice", str)
        values = self.value if isinstance(self.value, list) else [self.value]
        chosen = {spelled(as_sent(value) if isinstance(value, bool) else value) for value in values}
        choices = self.field.choices  # type: ignore[attr-defined]
        if self.field.style.get("open"):
            choices |= {value: value for value in values if value and value not in choices}
        hints = self.field.style.get("hints", {})
        return [
            {"value": str(value), "text": text, "chosen": str(value) in chosen, "hint": hints.get(value, "")}
            for value, text in choices.items()
        ]


class Form:
    """A serializer as a form on a page, which `submits` to an action.

    With several forms on a page, give each a `name`; its button must then be <button name="form" value="NAME">. A form
    that edits something `versioned` starts from its content, and is not saved over a change made meanwhile. One that is
    sent only for a preview (see static/js/pages.js) is drawn with what was typed, and is neither checked nor saved.
    """

    def __init__(
        self,
        request: HttpRequest,
        input_class: type[serializers.Serializer],
        initial: dict[str, Any] | None = None,
        name: str = "",
        versioned: Versioned | None = None,
    ) -> None:
        self._request, self._versioned = request, versioned
        self.form_name, self._initial = name, initial or {}
        self.sent = request.method == "POST" and request.POST.get("form", "") == name
        self.previewing = self.sent and "only-redraw" in request.POST
        self._data = request.POST.copy()
        self._data.update(request.FILES)  # type: ignore[arg-type]
        self._input = input_class(data=self._data, context={"project": getattr(request, "project", None)})
        self._errors: dict[str, list[str]] = {}
        self.result: Any = None
        self.conflict: Conflict | None = None
        self.based_on = request.POST.get("based_on", "") if self.sent else ""
        self.earlier = versioned and opened(request, versioned, self._input.fields)
        if versioned and not self.sent:
            current = versioned.read()
            self.based_on = version_of(current)
            self._initial = self._initial | (self.earlier.kept.content if self.earlier else current)

    def submits(self, action: Callable[..., Any]) -> bool:
        """Calls the action with the fields as keywords, if this form was sent and is valid. `result` is its answer."""
        if not self.sent or self.previewing:
            return False
        if not self._input.is_valid():
            self._errors = {name: list(messages_in(errors)) for name, errors in self._input.errors.items()}
            return False
        try:
            author: Any = self._request.user
            with self._versioned.writing(author, self.based_on) if self._versioned else nullcontext():
                self.result = action(**self._input.validated_data)
        except Conflict as conflict:
            self._take_in(conflict)
        except InputError as error:
            self._errors = {error.field: [str(error)]}
        return not self._errors and not self.conflict

    def is_current(self) -> bool:
        """Whether nobody has saved since the form was opened. If someone has, a page need not ask its questions."""
        try:
            if self.sent and self._versioned and not self.previewing:
                self._versioned.check(self.based_on)
        except Conflict as conflict:
            self._take_in(conflict)
        return not self.conflict

    def _take_in(self, conflict: Conflict) -> None:
        """Fields and lines that this person left alone take the others' changes, or saving again would undo those."""
        self.conflict, self.based_on = conflict, conflict.version
        if conflict.base is None:
            return
        for name in conflict.base | conflict.current:
            was, now, sent = conflict.base.get(name), conflict.current.get(name), self._data.get(name)
            if isinstance(now, list) or isinstance(was, list):
                ticked, had, has = (set(map(str, one or ())) for one in (self._data.getlist(name), was, now))
                self._data.setlist(name, sorted((ticked | (has - had)) - (had - has)))
            elif as_sent(sent) == as_sent(was):
                self._data[name] = as_sent(now)
            elif name in self._input.fields and self[name].widget == "textarea" and sent is not None:
                self._data[name] = with_both_changes(as_sent(was), as_sent(sent), as_sent(now))

    @property
    def changes_meanwhile(self) -> list[FieldChange]:
        assert self.conflict
        return changes(self.conflict.base or {}, self.conflict.current, self._input.fields)

    @property
    def values(self) -> Mapping[str, Any]:
        """What its controls hold, also those that are no field of the serializer."""
        return self._data if self.sent else self._initial

    @property
    def versions(self) -> Page | None:
        return page_of(self._request, self._versioned.history(), 10) if self._versioned else None

    @property
    def errors(self) -> list[str]:
        """The errors that belong to no field that can be seen."""
        seen = {name for name, field in self._input.fields.items() if field.style.get("widget") != "hidden"}
        return [error for name, errors in self._errors.items() if name not in seen for error in errors]

    @property
    def all_errors(self) -> list[str]:
        """For a page that does not draw the fields."""
        return [error for errors in self._errors.values() for error in errors]

    def __iter__(self) -> Iterator[ShownField]:
        return (self[name] for name, field in self._input.fields.items() if not field.read_only)

    def __getitem__(self, name: str) -> ShownField:
        field = self._input.fields[name]
        many = isinstance(field, serializers.ManyRelatedField | serializers.MultipleChoiceField)
        many |= field.style.get("widget") == "checkboxes"
        if self.sent and (many or name in self._data):  # a control that did not apply was not sent
            value = self._data.getlist(name) if many else self._data.get(name)
        else:
            has_default = field.default is not serializers.empty and not callable(field.default)
            value = self._initial.get(name, field.default if has_default else None)
        return ShownField(f"{self.form_name or 'id'}-{name}", name, field, value, self._errors.get(name, []))


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    """The page of rows that the address asks for, for templates/annotator/parts/pages.html."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
