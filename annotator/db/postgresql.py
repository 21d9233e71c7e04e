"""PostgreSQL's own quick ways to take in much data."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

# Its own method takes longer to compress a text or a file than all else in storing it. Not every build has LZ4.
_PREFER_LZ4 = """SELECT set_config(name, 'lz4', false) FROM pg_settings
    WHERE name = 'default_toast_compression' AND source = 'default' AND 'lz4' = ANY(enumvals)"""
_BINARY = {bytes, bytearray, memoryview}
_ESCAPES = (("\\", r"\\"), ("\n", r"\n"), ("\r", r"\r"), ("\t", r"\t"))


def prefer_quick_compression(connection: Any, **signal: Any) -> None:
    """Has large values compressed with LZ4, unless the server's administrator has chosen a method."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_PREFER_LZ4)


def copy_rows(database: Any, table_and_columns: str, rows: Sequence[Sequence[Any]]) -> None:
    """Inserts by COPY, which takes half the time of a statement with the same values."""
    columns = map(_in_text_format, zip(*rows, strict=True))
    lines = "\n".join([*map("\t".join, zip(*columns, strict=True)), ""])
    with database.cursor() as cursor, database.wrap_database_errors:
        cursor.copy_expert(f"COPY {table_and_columns} FROM STDIN", BytesIO(lines.encode()), 1 << 16)


def update_at_once(database: Any, fields: Sequence[Any], rows: Sequence[Sequence[Any]]) -> None:
    """The last of the fields is the primary key. Of two rows with the same key, the later one counts."""
    from psycopg2.extras import execute_values

    quoted = database.ops.quote_name
    table, names = quoted(fields[0].model._meta.db_table), [quoted(field.column) for field in fields]
    types = [field.db_type(database).partition("(")[0] for field in fields]  # with a length, a cast would cut
    *settings, match = (f"{name} = new.{name}::{kind}" for name, kind in zip(names, types, strict=True))
    sql = f"UPDATE {table} own SET {', '.join(settings)} FROM (VALUES %s) new ({', '.join(names)}) WHERE own.{match}"
    with database.cursor() as cursor, database.wrap_database_errors:
        execute_values(cursor.cursor, sql, {row[-1]: row for row in rows}.values(), page_size=500)


def _in_text_format(column: Sequence[Any]) -> list[str]:
    """A column at a time, since few need any escape."""
    is_text = _BINARY.isdisjoint(map(type, column))
    cells = list(map(str, column)) if is_text else [rf"\x{(one or b'').hex()}" for one in column]
    together = "".join(cells)
    for character, escape in _ESCAPES:
        if character in together:
            cells = [cell.replace(character, escape) for cell in cells]
    if None in column:
        cells = [r"\N" if value is None else cell for value, cell in zip(column, cells, strict=True)]
    return cells
