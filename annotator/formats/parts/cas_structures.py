"""The feature structures of a UIMA CAS, from XMI or from JSON, without a type system."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from annotator.formats.parts.json_records import any_text, parse_json
from annotator.formats.parts.safe_xml import root, text_of
from annotator.formats.reading.inputs import InputFile


class Structure(NamedTuple):
    """One feature structure. One that it refers to stands as its id, and several as their ids with spaces between."""

    kind: str  # its type's full name
    id: str
    features: dict[str, str]
    lists: dict[str, list[str]]  # the features that hold several texts. `features` has them with bars between
    references: set[str]  # the features that are known to refer to others, which only JSON tells

    @property
    def name(self) -> str:
        return self.kind.rpartition(".")[2]


def structures_in(file: InputFile) -> list[Structure]:
    is_json = file.suffix != ".xmi" and file.head().lstrip().startswith("{")
    return list(_from_json(file) if is_json else _from_xmi(file))


def _with_lists(structure: Structure) -> Structure:
    for name, values in structure.lists.items():
        structure.features[name] = "|".join(filter(None, values))
    return structure


def _from_xmi(file: InputFile) -> Iterator[Structure]:
    for element in root(file).iterchildren("*"):
        package, _, name = element.tag.rpartition("}")
        package = package.removeprefix("{http:///").removesuffix(".ecore").replace("/", ".")
        features = {"%ID" if key.endswith("}id") else key: value for key, value in element.items()}
        lists: dict[str, list[str]] = {}
        for child in element.iterchildren("*"):
            lists.setdefault(child.tag, []).append(text_of(child))
        yield _with_lists(Structure(f"{package}.{name}", features.pop("%ID", ""), features, lists, set()))


def _from_json(file: InputFile) -> Iterator[Structure]:
    cas = parse_json(file, file.text(), "")
    found = cas.get("%FEATURE_STRUCTURES", [])
    if isinstance(found, dict):
        found = [{"%ID": key} | value for key, value in found.items() if isinstance(value, dict)]
    try:
        structures = msgspec.convert(found, list[dict[str, Any]])
    except msgspec.ValidationError as error:
        raise file.error(f"its feature structures cannot be read: {error}.") from error
    arrays = {any_text(one.get("%ID")): one for one in structures if isinstance(one.get("%ELEMENTS"), list)}
    for given in structures:
        structure = Structure(str(given.get("%TYPE", "")), any_text(given.get("%ID", "")), {}, {}, set())
        for key, value in given.items():
            if key.startswith("%") or not isinstance(value, str | int | float):
                continue
            name, text = key.lstrip("@"), any_text(value)
            array = arrays.get(text) if key.startswith("@") else None
            elements = [any_text(one) for one in array["%ELEMENTS"] if one is not None] if array else [text]
            if array and array.get("%TYPE") == "uima.cas.StringArray":
                structure.lists[name] = elements
            else:
                structure.features[name] = " ".join(elements)
                structure.references.update([name] if key.startswith("@") else [])
        yield _with_lists(structure)
