"""The numbered sections of an SPC or a leaflet."""

import re
from typing import Any

from annotator.text.document import Section

HEADING = re.compile(r"(?m)^[ \t\f]*(\d{1,2}(?:\.\d{1,2}){0,3})(\.?)[ \t\xa0]+([¿¡]?[^\W\d_][^\r\n]{2,160}?)[ \t]*\r?$")
SECTION_FIELDS = ("section", "Section", "SECTION", "sección", "Sección", "SECCIÓN", "seccion", "Seccion", "apartado")
_NUMBERED = re.compile(
    r"(?i)\s*(?:(?:section|secci[oó]n)\s+)?(\d{1,2}(?:[.,]\d{1,2}){0,3})(?![\d,])\.?\s*[-–:]?\s*(.*)", re.DOTALL
)


def find_sections(text: str) -> tuple[Section, ...]:
    return tuple(
        Section(match.start(1), match[1], match[3])
        for match in HEADING.finditer(text)
        if match[3].lstrip("¿¡")[0].isupper() and ("." in match[1] or match[3].isupper())
    )


def section_in(meta: dict[str, Any]) -> Section | None:
    """The section that a column or a field names: "4.8", or "4.8 Reacciones adversas"."""
    value = next((meta[field] for field in SECTION_FIELDS if field in meta), None)
    match = _NUMBERED.fullmatch(str(value)) if isinstance(value, str | int | float) else None
    return Section(0, match[1].replace(",", "."), match[2].strip()) if match else None
