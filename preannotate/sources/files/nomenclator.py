"""The XML files of the Spanish medicines agency's Nomenclátor de prescripción, labelled as in `spc-es`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from annotator.formats.parts.safe_xml import Element, elements
from annotator.formats.reading.inputs import InputFile
from preannotate.sources.entries import Entry, usable
from preannotate.sources.files.given import Given

_ROOT = re.compile(r"<(?:\w+:)?aemps_prescripcion_?(\w*)")
_BEFORE_STRENGTH = re.compile(r"(.+?)\s\d")
# By a code's length. The first level names organs, which have no label.
_ATC_LEVELS = {
    3: ("Therapeutic Action", "therapeutic group name"),
    4: ("Therapeutic Action", "drug group name"),
    5: ("Chemical Composition", "chemical group ATC"),
    7: ("Drug", "name"),
}
_ATC_LEFTOVERS = re.compile(r"(otr[oa]s?|varios|combinaciones|asociaciones)\b")


def relevant(files: Sequence[InputFile]) -> Sequence[InputFile]:
    """Of the agency's zip only the lists that have a label; otherwise all."""
    return [file for file in files if _list_name(file) in _LISTS] or files


def recognises(given: Given) -> bool:
    return _list_name(given.file) is not None


def read(given: Given) -> Iterator[tuple[int, Entry]]:
    file = given.file
    if (list_name := _list_name(file)) not in _LISTS:
        raise file.error("of the Nomenclátor, give the products, substances, ATC groups, excipients, forms or routes.")
    tag, entry_of = _LISTS[list_name]
    seen: set[tuple[str, ...]] = set()  # a product recurs for each of its pack sizes
    for record in elements(file, f"{{*}}{tag}"):
        if (entry := entry_of(record)) and entry.names and entry.names not in seen:
            seen.add(entry.names)
            yield record.sourceline, entry


def _list_name(file: InputFile) -> str | None:
    """How the root's tag ends."""
    root = _ROOT.search(file.head()) if file.suffix == ".xml" else None
    return root[1] if root else None


def _field(record: Element, tag: str) -> str:
    return str(record.findtext(f"{{*}}{tag}", "")).strip()


def _term(label: str, name_tag: str, code_tag: str, record: Element, **attributes: str) -> Entry:
    # The lists are in capitals, which would make short names such as LITIO case-sensitive.
    names = usable([_field(record, name_tag).lower()])
    return Entry(names, label, f"AEMPS:{_field(record, code_tag)}", attributes=tuple(attributes.items()))


def _product(record: Element) -> Entry:
    """Only the trade name is listed: the preset's rules add the strength and the form as a text writes them."""
    full_name = _field(record, "des_nomco")
    name = (found[1] if (found := _BEFORE_STRENGTH.match(full_name)) else full_name).title()
    return Entry(usable([name]), "Medicament", attributes=(("trade name", name), ("country", "Spain")))


def _atc_group(record: Element) -> Entry | None:
    code = _field(record, "codigoatc")
    name = _field(record, "descatc").removeprefix(code).lstrip(" -").lower()
    if len(code) not in _ATC_LEVELS or _ATC_LEFTOVERS.match(name):
        return None
    label, kind = _ATC_LEVELS[len(code)]
    return Entry(usable([name]), label, f"ATC:{code}", attributes=(("type", kind),))


# Each list's record tag, and how a record is read.
_LISTS: dict[str | None, tuple[str, Callable[[Element], Entry | None]]] = {
    "": ("prescription", _product),
    "atc": ("atc", _atc_group),
    "principios_activos": (
        "principiosactivos",
        partial(_term, "Drug", "principioactivo", "nroprincipioactivo", type="name"),
    ),
    "excipientes": ("excipientes", partial(_term, "Excipient", "edo", "codigoedo")),
    "formas_farmaceuticas": (
        "formasfarmaceuticas",
        partial(_term, "Pharmaceutical Form", "formafarmaceutica", "codigoformafarmaceutica"),
    ),
    "vias_administracion": (
        "viasadministracion",
        partial(_term, "Route", "viaadministracion", "codigoviaadministracion"),
    ),
}
