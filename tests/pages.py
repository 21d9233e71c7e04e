"""Reads a page's form as a browser would send it."""

import re
from html.parser import HTMLParser


def form_on(response, field):
    """The values of the first form that has a field or button of this name."""
    parser = _Forms()
    parser.feed(response.text)
    return next(values for names, values in parser.forms if field in names)


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._select, self._textarea = [(set(), {})], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((set(), {}))
        (names, values), name = self.forms[-1], given.get("name")
        names.add(name)
        if tag == "input" and name and (given.get("type") not in ("radio", "checkbox") or "checked" in given):
            values[name] = given.get("value", "")
        elif tag == "textarea":
            self._textarea, values[name] = name, ""
        elif tag == "select":
            self._select = name
        elif tag == "option" and ("selected" in given or self._select not in values):
            values[self._select] = given["value"]

    def handle_data(self, data):
        if self._textarea:
            self.forms[-1][1][self._textarea] = re.sub(r"\r?\n", "\r\n", data.removeprefix("\n"))

    def handle_endtag(self, tag):
        self._textarea = None
