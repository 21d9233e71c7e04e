"""The XML files of the Spanish medicines agency's Nomenclátor de prescripción, labelled as in `spc-es`."""

import re
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.safe_xml import Element, elements
from preannotate.sources.entries import Entry
from preannotate.sources.files import Found, opened, usable

# By a record's tag: its label, and the tags of its name and its code.
_RECORDS = {
    "principiosactivos": ("Drug", "principioactivo", "nroprincipioactivo"),
    "excipientes": ("Excipient", "edo", "codigoedo"),
    "formasfarmaceuticas": ("Pharmaceutical Form", "formafarmaceutica", "codigoformafarmaceutica"),
    "viasadministracion": ("Route", "viaadministracion", "codigoviaadministracion"),
    "prescription": ("Medicament", "des_nomco", "nro_definitivo"),
}
# By a code's length. The first level names organs, which have no label.
_ATC_LEVELS = {
    3: ("Therapeutic Action", "therapeutic group name"),
    4: ("Therapeutic Action", "drug group name"),
    5: ("Chemical Composition", "chemical group ATC"),
    7: ("Drug", "name"),
}
_ATC_LEFTOVERS = re.compile(r"(otr[oa]s?|varios|combinaciones|asociaciones)\b")
_BEFORE_STRENGTH = re.compile(r"(.+?)\s\d")


def is_nomenclator(path: Path) -> bool:
    with opened(path) as stream:
        return b"aemps_prescripcion" in stream.read(1_000).replace(b"\0", b"")


def read(path: Path) -> Found:
    seen: set[tuple[str, ...]] = set()  # a product recurs for each of its pack sizes
    for record in elements(path, *(f"{{*}}{tag}" for tag in (*_RECORDS, "atc"))):
        tag = record.tag.rpartition("}")[2]
        # A product holds its forms, routes and excipients under the same tags, as codes only.
        if record.getparent().getparent() is not None:
            continue
        entry = _atc_entry(record) if tag == "atc" else _entry(record, *_RECORDS[tag])
        if entry and entry.names and entry.names not in seen:
            seen.add(entry.names)
            yield record.sourceline, entry
    if not seen:
        raise InputError(
            "this file of the Nomenclátor lists no products, substances, ATC groups, excipients, forms or routes.",
            place=path.name,
        )


def _field(record: Element, tag: str) -> str:
    return str(record.findtext(f"{{*}}{tag}", "")).strip()


def _entry(record: Element, label: str, name_tag: str, code_tag: str) -> Entry:
    # The lists are in capitals, which would make short names such as LITIO case-sensitive.
    name = _field(record, name_tag).lower()
    attributes = {"type": "name"} if label == "Drug" else {}
    if label == "Medicament":
        # Only the trade name is listed: the preset's rules add the strength and the form as they are written.
        name = found[1] if (found := _BEFORE_STRENGTH.match(name)) else name
        attributes = {"trade name": name.title(), "country": "Spain"}
    return Entry(usable([name]), label, f"AEMPS:{_field(record, code_tag)}", attributes=tuple(attributes.items()))


def _atc_entry(record: Element) -> Entry | None:
    code = _field(record, "codigoatc")
    name = _field(record, "descatc").removeprefix(code).lstrip(" -").lower()
    if len(code) not in _ATC_LEVELS or _ATC_LEFTOVERS.match(name):
        return None
    label, kind = _ATC_LEVELS[len(code)]
    return Entry(usable([name]), label, f"ATC:{code}", attributes=(("type", kind),))
