"""brat standoff: a .txt and an .ann a document. https://brat.nlplab.org/standoff.html"""

import re
from collections.abc import Iterator

from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.parts import brat_relations
from annotator.formats.parts.brat_relations import Statement
from annotator.formats.parts.brat_settings import Configuration, configuration_beside
from annotator.formats.parts.brat_settings_writer import Settings
from annotator.formats.reading.checking import Quoted, span_over
from annotator.formats.reading.inputs import InputFile
from annotator.formats.reading.relations import Link, checked_annotations
from annotator.formats.writing.folder_writer import FolderWriter, Names
from annotator.formats.writing.relations import written_links
from annotator.text.concepts import canonical, split_ids
from annotator.text.document import Document
from annotator.text.scheme import Scheme
from annotator.text.span import Span, SpanKey

TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) +(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*)(?:[\t ](.*))?", re.DOTALL)
DETAIL = re.compile(r"([AMN#])\S*\s+(\S+) +(\S+)(?: +([^\t]*))?(?:\t(.*))?", re.DOTALL)
LINE = re.compile(r"[^\r\n]+")
NOTE = "note"  # the attribute that holds an annotator's note
NO_DATABASE = "Concept:"  # brat wants every concept id to name its database


def read(file: InputFile) -> Iterator[Document]:
    if file.suffix == ".txt":  # nobody has marked it yet
        yield Document(file.document_id, file.text())
        return
    source = file.annotated_text(f"{file.name.stem}.txt", f"{file.name.stem}.TXT")
    text, configuration = source.text(), file.once_a_folder(configuration_beside)
    names = configuration.names
    spans: dict[str, Quoted] = {}
    details, statements = [], []
    events = file.beside(f"{file.name.stem}.a2") if file.suffix == ".a1" else None  # the BioNLP tasks use two files
    for part in filter(None, [file, events]):
        for number, line in enumerate(part.text().replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
            line, where = line.lstrip(), f"line {number}"
            if match := TEXT_BOUND.fullmatch(line):
                if match[1] in spans:
                    raise part.error(f"the id {match[1]} is used twice.", where)
                spans[match[1]] = _span(match[3], names.get(match[2], match[2]), text), match[4] or None
            elif match := DETAIL.fullmatch(line):
                details.append((where, match))
            elif line[:1] in brat_relations.KINDS:
                statements.append(brat_relations.statement(line, part, where))
            elif line and not line.startswith("#"):
                raise part.error("this is no brat annotation, such as “T1<tab>Disease 0 4<tab>gout”.", where)
    triggers = brat_relations.triggers_of(statements) if statements else {}
    for where, match in details:
        if (target := triggers.get(match[3], match[3])) in spans:
            span, quote = spans[target]
            spans[target] = _detailed(span, match, names), quote
        else:
            file.note("Attributes and notes left out because they are not on a span or an event", where)
    links = _links(statements, list(spans), triggers, configuration, file) if statements else []
    annotations = checked_annotations(file, "", file.document_id, text, list(spans.values()), links)
    yield Document(file.document_id, text).annotated(annotations)


def _links(
    statements: list[Statement], ids: list[str], triggers: dict[str, str], configuration: Configuration, file: InputFile
) -> list[Link]:
    places = {name: place for place, name in enumerate(ids)}
    places |= {event: places[trigger] for event, trigger in triggers.items() if trigger in places}
    for label in configuration.relations.values():
        file.notices.labels.setdefault((label.kind, label.name), label)
    return [
        link
        for statement in statements
        for link in brat_relations.links_in(statement, places, configuration.names, configuration.relations)
    ]


def _span(offsets: str, label: str, text: str) -> Span:
    pieces: list[tuple[int, int]] = []
    for start, end in sorted((int(start), int(end)) for start, end in map(str.split, offsets.split(";"))):
        if end < start:
            raise InputError(f"the span {start}..{end} does not end after it starts.")
        # brat cuts a span at each line break.
        if pieces and pieces[-1][1] < start <= len(text) and not text[pieces[-1][1] : start].strip("\r\n"):
            start = pieces.pop()[0]
        pieces.append((start, end))
    return span_over(pieces, label)


def _detailed(span: Span, match: re.Match[str], names: dict[str, str]) -> Span:
    kind, name, _, value, comment = match.groups("")
    value = value.strip()
    if kind == "N":
        concept = names.get(value, value).removeprefix(NO_DATABASE)
        return span.replace(concept=f"{span.concept}|{concept}" if span.concept else concept)
    if kind == "#":
        name, value = NOTE, " ".join(filter(None, [span.attributes.get(NOTE), comment.strip()]))
    else:
        name, value = names.get(name, name), names.get(value, value) if value else "true"
    return span.replace(attributes=span.attributes | {name: value})


class Writer(FolderWriter):
    def __init__(self, scheme: Scheme, notices: Notices, names: Names | None = None) -> None:
        super().__init__(scheme, notices, names)
        self.config = Settings(scheme)
        self.called: dict[str, str] = {}  # each id so far, with its name if it has one

    def _look_up(self, document: Document) -> None:
        ids = {one for concept in {span.concept for span in document.spans} for one in split_ids(canonical(concept))}
        if self.names and (new := {one for one in ids if one not in self.called}):
            found = self.names(new)
            self.called |= {one: " ".join(found.get(one, "").split()) for one in new}

    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        self._look_up(document)
        text, lines = document.text, list[str]()
        written: dict[SpanKey, tuple[str, str]] = {}  # each span's id and label
        for number, span in enumerate(document.spans, 1):
            pieces = [line.span() for start, end in span.pieces for line in LINE.finditer(text, start, end)]
            if not pieces or (pieces[0][0], pieces[-1][1]) != (span.start, span.end):
                self.notices.add("Spans that lost the line breaks at their edges", f"document {document.id}")
            if pieces:
                offsets = ";".join(f"{start} {end}" for start, end in pieces)
                quote = " ".join(text[start:end] for start, end in pieces)
                lines.append(f"T{number}\t{self.config.label(span.label)} {offsets}\t{quote}\n")
                lines.extend(self._details(span, f"T{number}", quote, len(lines)))
                written[span.key] = f"T{number}", span.label
        for number, (label, head, tail) in enumerate(written_links(document, written, self.notices), 1):
            if self.config.fits_only_reversed(label, head[1], tail[1]):
                head, tail = tail, head
            lines.append(f"R{number}\t{self.config.relation(label, head[1], tail[1])} Arg1:{head[0]} Arg2:{tail[0]}\n")
        return {f"{stem}.txt": text.encode(), f"{stem}.ann": "".join(lines).encode()}

    def _details(self, span: Span, target: str, quote: str, first: int) -> list[str]:
        lines = []
        for number, (name, value) in enumerate(span.attributes.items(), first):
            if name == NOTE and value and value == " ".join(value.split()):
                lines.append(f"#{number}\tAnnotatorNotes {target}\t{value}\n")
            else:
                name, value = self.config.attribute(span.label, name, value)
                lines.append(f"A{number}\t{name} {target} {value}".rstrip() + "\n")
        for number, one in enumerate(split_ids(canonical(span.concept)), first):
            plain = ":" not in one or one.startswith(NO_DATABASE)
            reference = self.config.reference(NO_DATABASE + one if plain else one)
            lines.append(f"N{number}\tReference {target} {reference}\t{self.called.get(one) or quote}\n")
        return lines

    def settings(self) -> dict[str, bytes]:
        return self.config.files()
