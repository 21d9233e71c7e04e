"""OBO ontologies. A term's category is its namespace, or else the prefix of its id."""

from collections.abc import Iterator
from io import BytesIO

from annotator.formats.inputs import InputFile
from preannotate.sources.entries import Entry, usable


def read(file: InputFile) -> Iterator[tuple[int, Entry]]:
    """Takes names and exact synonyms, and leaves obsolete terms out."""
    import fastobo
    from fastobo import header, term

    text = file.text().replace("\r\n", "\n")
    try:
        frames = fastobo.iter(BytesIO(f"{text}\n".encode()), threads=1)
        default = [str(one.namespace) for one in frames.header() if isinstance(one, header.DefaultNamespaceClause)]
        for frame in frames:
            if not isinstance(frame, term.TermFrame):
                continue
            names, synonyms, namespaces, obsolete = [], [], default, False
            for clause in frame:
                if isinstance(clause, term.NameClause):
                    names.append(clause.name)
                elif isinstance(clause, term.SynonymClause) and clause.synonym.scope == "EXACT":
                    synonyms.append(clause.synonym.desc)
                elif isinstance(clause, term.NamespaceClause):
                    namespaces = [str(clause.namespace)]
                elif isinstance(clause, term.IsObsoleteClause):
                    obsolete = clause.obsolete
            if not obsolete and (found := usable(names + synonyms)):
                concept = str(frame.id)
                yield 0, Entry(found, concept=concept, categories=(*namespaces, concept.partition(":")[0]))
    except SyntaxError as error:
        raise file.error(f"this is not valid OBO: {error.msg}.", f"line {error.lineno}") from None
