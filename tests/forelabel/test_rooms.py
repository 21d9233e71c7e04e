"""What the import contracts cannot see: routes and templates that are named from below, and the tests' own imports."""

import ast
import re
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest
from django.conf import settings

from annotator import navigation

ROOT = Path(__file__).parents[2]
TEMPLATES = ROOT / "templates"
ROOMS = settings.OWN_APPS[:-1]  # from the bottom up; the project package has no routes or templates of its own
TAKE_A_ROUTE = {"reverse", "reverse_lazy", "redirect", "link_to", "url", "Tab"}


def route_names(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from route_names(pattern.url_patterns)
        elif pattern.name:
            yield pattern.name


def names_of(room):
    urls = import_module(f"{room}.urls")
    templates = {path.relative_to(TEMPLATES).as_posix() for path in (TEMPLATES / room).rglob("*.html")}
    return {*route_names(urls.project_pages + urls.project_api), *templates}


def strings_in(node):
    return {each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)}


def takes_a_route(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in TAKE_A_ROUTE


def named_in_python(source):
    """A plain word such as "gold" has other uses, so it counts only where a route is expected."""
    tree = ast.parse(source)
    names = {string for string in strings_in(tree) if not string.isalpha()}
    for node in ast.walk(tree):
        if takes_a_route(node):
            names |= strings_in(node)
        elif isinstance(node, ast.DictComp | ast.ListComp) and any(map(takes_a_route, ast.walk(node))):
            names |= {start + end for start in ("", *strings_in(node)) for end in strings_in(node)}
    return names


def named_in_template(source):
    tags = re.findall(r"{% (?:url|tab|include|extends) (.*?)%}", source)
    return {name for tag in tags for name in re.findall(r"""["',]([\w./-]+)(?=["',])""", tag)}


@pytest.mark.parametrize("room", ROOMS[:-1])
def test_a_room_names_no_route_or_template_of_those_above_it(room):
    above = set().union(*map(names_of, ROOMS[ROOMS.index(room) + 1 :]))
    templates = [*(TEMPLATES / room).rglob("*.html"), *TEMPLATES.glob("*.html")]
    named = {path: named_in_python(path.read_text("utf-8")) for path in (ROOT / room).rglob("*.py")}
    named |= {path: named_in_template(path.read_text("utf-8")) for path in templates}
    assert {str(path.relative_to(ROOT)): names & above for path, names in named.items() if names & above} == {}


def test_names_are_found_however_they_are_written():
    assert "gold" in named_in_python('redirect("gold" if done else "batches", slug)')
    assert "gold-rule" in named_in_python('route = "gold-rule"')
    assert "api-terms" in named_in_python('{name: reverse(f"api-{name}") for name in ("sync", "terms")}')
    assert "gold" not in named_in_python('layer = "gold"')
    assert {"gold", "effort"} <= named_in_template("{% url done|yesno:'gold,effort' slug %}")


def test_each_folder_of_templates_is_a_room_s():
    assert {path.name for path in TEMPLATES.iterdir() if path.is_dir()} == set(ROOMS)


def test_every_destination_has_been_given_a_route():
    assert set(navigation.DESTINATIONS) == set(get_args(navigation.Destination))
    assert set(navigation.DESTINATIONS.values()) <= set().union(*map(names_of, ROOMS[1:]))


def test_no_test_module_imports_another():
    pattern = re.compile(r"^from tests\S*(\.| import )test_", re.MULTILINE)
    assert [path for path in (ROOT / "tests").rglob("*.py") if pattern.search(path.read_text("utf-8"))] == []
