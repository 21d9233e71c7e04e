"""A table of whole numbers and words, kept by column, so that millions of rows are filtered and summed at once."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np

# Above this many possible keys, sorting the rows is cheaper than a slot for each key.
MOST_SLOTS = 1 << 23
ROWS_A_PIECE = 500_000

Row = Sequence[int | str]


class Column(NamedTuple):
    values: np.ndarray  # in the narrowest type that holds them
    words: Sequence[str] = ()  # sorted; if there are any, the values are places in this list


class Groups(NamedTuple):
    """Rows that share their values in some columns."""

    of_row: np.ndarray  # each row's group, numbered in the order of the keys
    size: int

    def sum(self, values: np.ndarray | None = None) -> np.ndarray:
        """For each group, the sum of its rows' values or, with none given, its number of rows."""
        return np.bincount(self.of_row, values, self.size)

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """Each row's place in its group, from 0, in the order of these values, which are not negative."""
        sizes, ranks = self.sum(), np.empty(len(values), np.int64)
        order = np.argsort(self.of_row * (int(values.max(initial=0)) + 1) + values)
        ranks[order] = np.arange(len(values)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return ranks

    def pick(self, values: np.ndarray) -> np.ndarray:
        """For each group, the value that its rows share."""
        picked = np.zeros(self.size, values.dtype)
        picked[self.of_row] = values
        return picked


def group(*columns: np.ndarray) -> Groups:
    """Groups the rows by their values in these columns, as SQL's GROUP BY does."""
    if not len(columns[0]):
        return Groups(np.zeros(0, np.intp), 0)
    groups = Groups(np.zeros(len(columns[0]), np.intp), 1)
    for column in columns:
        least = int(column.min())
        width = int(column.max()) - least + 1
        if groups.size * width > MOST_SLOTS:
            groups = _without_gaps(groups)
        keys = groups.of_row
        keys *= width
        keys += column
        keys -= least
        groups = Groups(keys, groups.size * width)
    return _without_gaps(groups)


def _without_gaps(groups: Groups) -> Groups:
    if groups.size > MOST_SLOTS:
        keys, of_row = np.unique(groups.of_row, return_inverse=True)
        return Groups(of_row, len(keys))
    used = np.zeros(groups.size, bool)
    used[groups.of_row] = True
    if not used.all():
        np.take(np.cumsum(used) - 1, groups.of_row, out=groups.of_row, mode="clip")  # in place: it may be 100 MB
    return Groups(groups.of_row, int(used.sum()))


class Facts:
    """An immutable table with named columns, like a small data frame.

    A column is unpacked, joined or filtered only when it is first asked for.
    """

    def __init__(
        self, names: Sequence[str], length: int, column: Callable[[str], Column], *, keep: bool = True
    ) -> None:
        self.names, self._length, self._column = names, length, lru_cache(None if keep else 0)(column)

    @classmethod
    def of(cls, names: Sequence[str], rows: Sequence[Row]) -> "Facts":
        cells = list(chain.from_iterable(rows))
        assert len(cells) == len(rows) * len(names)
        columns = {name: _as_column(cells[place :: len(names)]) for place, name in enumerate(names)}
        return cls(names, len(rows), columns.__getitem__)

    @classmethod
    def joined(cls, names: Sequence[str], parts: Iterable["Facts"]) -> "Facts":
        """The rows of these tables, one after another."""
        filled = [part for part in parts if part]
        # Past the parts' own caches, or each column would be held twice.
        return cls(names, sum(map(len, filled)), lambda name: _join([p._column.__wrapped__(name) for p in filled]))

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "Facts":
        length, columns = msgspec.msgpack.decode(packed, type=tuple[int, dict[str, tuple[str, bytes, msgspec.Raw]]])

        def column(name: str) -> Column:
            kind, values, words = columns[name]
            return Column(np.frombuffer(zlib.decompress(values), kind), msgspec.msgpack.decode(words))

        return cls(list(columns), length, column, keep=False)

    def pack(self) -> bytes:
        """The table as compressed bytes, for `unpack`."""
        columns = {}
        for name in self.names:
            values, words = self._column.__wrapped__(name)  # past the cache, so as to hold one column at a time
            if words:
                used = np.zeros(len(words), bool)
                used[values] = True
                values, words = narrow(np.cumsum(used) - 1)[values], list(compress(words, used))
            values = narrow(values)
            columns[name] = values.dtype.str, zlib.compress(values.tobytes(), 1), words
        return msgspec.msgpack.encode((len(self), columns))

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, name: str) -> np.ndarray:
        """A column, wide enough to compute with. A column of words gives places in `words(name)`."""
        return self._column(name).values.astype(np.int64)

    def words(self, name: str) -> Sequence[str]:
        return self._column(name).words

    def has(self, name: str, *wanted: int | str) -> np.ndarray:
        """Which rows hold one of these values."""
        values, words = self._column(name)
        if words:
            chosen = set(wanted)
            wanted = tuple(place for place, word in enumerate(words) if word in chosen)
        return values == wanted[0] if len(wanted) == 1 else np.isin(values, wanted)

    def where(self, mask: np.ndarray | None = None, **equal: int | str) -> "Facts":
        """The rows in the mask that also have these values."""
        masks = [self.has(name, value) for name, value in equal.items()] + ([] if mask is None else [mask])
        kept = reduce(np.logical_and, masks or [np.ones(len(self), bool)])
        length = int(np.count_nonzero(kept))
        if length == len(self):
            return self
        return self._picked(np.flatnonzero(kept) if length < len(self) / 8 else kept, length)

    def take(self, rows: np.ndarray) -> "Facts":
        """The rows with these numbers, which may repeat."""
        return self._picked(rows, len(rows))

    def in_pieces(self) -> Iterator["Facts"]:
        """The table in pieces of about ROWS_A_PIECE rows, with every document whole in one of them."""
        documents = self._column("document").values
        pieces = len(self) // ROWS_A_PIECE + 1
        cuts = np.unique(np.quantile(documents[::1000], np.arange(1, pieces) / pieces)) if pieces > 1 else np.zeros(0)
        for low, high in pairwise([-1, *map(int, cuts), int(documents.max(initial=0))]):
            yield self.where((documents > low) & (documents <= high))

    def one_of_each(self, *names: str) -> "Facts":
        """One row for each distinct key of these columns."""
        return self.take(self.group(*names).pick(np.arange(len(self), dtype=np.min_scalar_type(len(self)))))

    def blanked(self, mask: np.ndarray, *names: str) -> "Facts":
        """With 0, or the empty word, in these columns of these rows."""

        def column(name: str) -> Column:
            values, words = self._column(name)
            if words and words[0]:
                values, words = values.astype(np.min_scalar_type(len(words))) + 1, ["", *words]
            return Column(values * ~mask, words)

        return self.beside(Facts(names, len(self), column))

    def _picked(self, index: np.ndarray, length: int) -> "Facts":
        def column(name: str) -> Column:
            values, words = self._column(name)
            return Column(values[index], words)

        return Facts(self.names, length, column)

    def beside(self, other: "Facts") -> "Facts":
        """With the columns of a table of the same length added or replaced."""
        names = list(dict.fromkeys([*self.names, *other.names]))
        return Facts(names, len(self), lambda name: (other if name in other.names else self)._column(name))

    def spread(self, names: Sequence[str], lists: Sequence[Sequence[Row]]) -> "Facts":
        """Each row once for every row of its own list. The lists hold those of the `names` that this table lacks.

        Where many rows have the very same list, it is gone through once.
        """
        identities = np.fromiter(map(id, lists), np.intp, len(lists))
        _, firsts, chosen = np.unique(identities, return_index=True, return_inverse=True)
        distinct = [lists[place] for place in firsts.tolist()]
        sizes = np.fromiter(map(len, distinct), np.intp, len(distinct))
        ours = np.repeat(np.arange(len(self)), sizes[chosen])
        theirs = np.arange(len(ours)) + (np.cumsum(sizes)[chosen] - np.cumsum(sizes[chosen]))[ours]
        listed = Facts.of([name for name in names if name not in self.names], list(chain.from_iterable(distinct)))
        columns = {}
        for name in names:
            (values, words), rows = (self._column(name), ours) if name in self.names else (listed._column(name), theirs)
            columns[name] = Column(narrow(values)[rows], words)
        return Facts(names, len(ours), columns.__getitem__)

    def plus(self, **columns: np.ndarray) -> "Facts":
        """With these columns of numbers added or replaced."""
        return self.beside(Facts(list(columns), len(self), lambda name: Column(columns[name])))

    def group(self, *names: str) -> Groups:
        return group(*(self._column(name).values for name in names))

    def rows_in(self, other: "Facts", *names: str) -> np.ndarray:
        """For each row, the row of `other` that has the same numbers in these columns, or -1."""
        both = group(*(np.concatenate([other._column(name).values, self._column(name).values]) for name in names))
        row_of_key = np.full(both.size, -1)
        row_of_key[both.of_row[: len(other)]] = np.arange(len(other))
        return row_of_key[both.of_row[len(other) :]]

    def keys(self, groups: Groups, name: str) -> list[Any]:
        """Each group's number or word in that column."""
        values, words = self._column(name)
        picked = groups.pick(values).tolist()
        return [words[place] for place in picked] if words else picked

    def distinct(self, name: str) -> list[Any]:
        values, words = self._column(name)
        if values.dtype.kind != "u" or (most := int(values.max(initial=0))) > MOST_SLOTS:
            return self.keys(self.group(name), name)
        used = np.zeros(most + 1, bool)  # `group` would take eight bytes a row
        used[values] = True
        found = np.flatnonzero(used).tolist()
        return [words[place] for place in found] if words else found

    def total(self, name: str) -> int:
        return int(self._column(name).values.sum(dtype=np.int64))

    def sums(self, by: Sequence[str], *names: str) -> dict[tuple[Any, ...], dict[str, int]]:
        """For each key, in order: the sums of these columns, and its number of `rows`."""
        groups = self.group(*by)
        keys = zip(*(self.keys(groups, name) for name in by), strict=True)
        columns = [groups.sum(), *(groups.sum(self._column(name).values) for name in names)]
        sums = np.column_stack(columns).astype(np.int64).tolist()
        return {key: dict(zip(("rows", *names), row, strict=True)) for key, row in zip(keys, sums, strict=True)}


def narrow(values: np.ndarray) -> np.ndarray:
    """Whole numbers from 0 up, in the smallest type that holds them."""
    most = int(values.max(initial=0))
    return values.astype(np.min_scalar_type(most) if most < 1 << 32 else np.int64)


def _as_column(values: Sequence[Any]) -> Column:
    if not values or not isinstance(values[0], str):
        return Column(narrow(np.fromiter(values, np.int64, len(values))))
    words = sorted(set(values))
    places = {word: place for place, word in enumerate(words)}
    return Column(narrow(np.fromiter(map(places.__getitem__, values), np.int64, len(values))), words)


def _join(columns: list[Column]) -> Column:
    if len(columns) < 2:
        return columns[0] if columns else _as_column(())
    words = sorted({word for column in columns for word in column.words})
    if not words:
        return Column(np.concatenate([column.values for column in columns]))
    places, kind = {word: place for place, word in enumerate(words)}, np.min_scalar_type(len(words))
    renumbered = [np.array([places[word] for word in own], kind)[values] for values, own in columns]
    return Column(np.concatenate(renumbered), words)
