"""A table and its columns, by what their names say and their values show."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.names import (
    Words,
    is_listed,
    model_in,
    names_predictions,
    names_truth,
    says,
    subject_of,
    without,
    words_of,
)
from metricaudit.discover.project_files import path_words, stem_words
from metricaudit.evidence.logs.words import names_metric
from metricaudit.predictions.columns import (
    Array,
    CellError,
    Column,
    Labels,
    as_labels,
    as_numbers,
    is_list,
)
from metricaudit.predictions.labels.spelling import label_key
from metricaudit.predictions.readers.excel import sheets_with_rows
from metricaudit.predictions.readers.formats import open_table
from metricaudit.predictions.readers.table import LoadedTable, Table, header_key
from metricaudit.predictions.roles import data_columns, split_named

# In the order in which they win: `pred_prob` is a score, and `predicted_label` a prediction.
_HINTS = (
    "derived",
    "score",
    "prediction",
    "truth",
    "weak_score",
    "weak_prediction",
    "outcome",
    "yes_or_no",
)
SURE_HINTS = ("prediction", "score")
WEAK_HINTS = ("weak_prediction", "weak_score")  # features have such names too
SCORE_HINTS = ("score", "weak_score")

_ROLES = ("fold", "run", "model", "split", "count", "query")
_MOST_READ_AT_ONCE = 60
_STRAY_CELLS = 2
_FEWEST_NUMBERED = 8
_LARGEST_SUMMARY = 20_000  # bytes
_CHEAP_BYTES = 20 * limits.MB


@dataclass(frozen=True, eq=False)
class Field:
    """One column. Its values are read when they are first asked for."""

    sheet: Sheet
    name: str

    @cached_property
    def words(self) -> Words:
        return () if self.sheet.table.is_bare else words_of(self.name)

    @cached_property
    def subject(self) -> Words:
        """The words that name a model or a target."""
        return subject_of(self.words)

    @cached_property
    def hint(self) -> str | None:
        """The role that its name suggests."""
        if is_listed(self.name, "certain", "truth") and not says(self.words, "truth"):
            return "outcome"
        words = without(self.words, model_in(self.words))
        words = without(words, self.sheet.target_words)
        return next((hint for hint in _HINTS if says(words, hint)), None)

    @property
    def is_id(self) -> bool:
        ends_in_id = [word.casefold() for word in self.words[-1:]] == ["id"]
        return is_listed(self.name, "others", "id") or (ends_in_id and self.hint is None)

    @cached_property
    def _values(self) -> Column:
        return self.sheet.table.column(self.name, numeric=True)

    def __len__(self) -> int:
        return len(self._values)

    @cached_property
    def numbers(self) -> Array | None:
        """One number or one row of numbers per example, if the column holds numbers."""
        values = self._values
        for _ in range(_STRAY_CELLS + 1):
            try:
                numbers = as_numbers(values, self.sheet.table.decimal_comma)
            except CellError as error:
                # A row of units or a `Total` is for the loader to point at, once the role is known.
                labels = as_labels(values)
                stray = labels.at(error.row)
                if labels.is_(stray).sum() > 1 or len(labels) < 5 * _STRAY_CELLS:
                    return None
                values = labels.renamed("" if name == stray else name for name in labels.names)
            else:
                return numbers if np.isfinite(numbers).any() else None
        return None

    @cached_property
    def _finite(self) -> Array:
        return np.zeros(0) if self.numbers is None else self.numbers[np.isfinite(self.numbers)]

    @property
    def width(self) -> int:
        return 1 if self.numbers is None or self.numbers.ndim == 1 else int(self.numbers.shape[1])

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self._finite % 1).any())

    @cached_property
    def is_share(self) -> bool:
        return self.numbers is not None and bool((abs(self._finite - 0.5) < 0.5001).all())

    @property
    def is_flag(self) -> bool:
        return self.is_share and not self.has_fractions

    @cached_property
    def labels(self) -> Labels:
        """The values, with every spelling of a class as one."""
        labels = as_labels(self._values if self.numbers is None else self.numbers)
        return labels.renamed(map(label_key, labels.names))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """How the file writes each of `labels`."""
        return {label_key(name): name.strip() for name in as_labels(self._values).names[::-1]}

    @cached_property
    def classes(self) -> frozenset[str]:
        """The distinct values, or nothing where they cannot be classes."""
        if self.has_fractions or self.width > 1:
            return frozenset()
        return frozenset(self.labels.present()) - {""}

    @property
    def is_unique(self) -> bool:
        return len(self.classes) == len(self)

    @property
    def numbers_the_rows(self) -> bool:
        """As an index does, or a map from names to numbers."""
        if self.numbers is None or len(self) < _FEWEST_NUMBERED or not self.is_unique:
            return False
        return bool(self._finite.min() in (0, 1) and np.ptp(self._finite) == len(self) - 1)

    def is_copy_of(self, other: Field) -> bool:
        if self.numbers is not None and other.numbers is not None:
            return np.array_equal(self.numbers, other.numbers, equal_nan=True)
        first, second = self.labels, other.labels
        return np.array_equal(
            first.lookup(first.names, object), second.lookup(second.names, object)
        )

    def is_like(self, other: Field) -> bool:
        """Whether two columns tell the same rows apart, whatever they call them."""
        if len(self) != len(other):
            return False
        if self is other or not (self.classes and other.classes):
            return self.is_copy_of(other)
        pairs = self.labels.codes.astype(np.int64) * len(other.labels.names) + other.labels.codes
        return len(np.unique(pairs)) == len(self.classes) == len(other.classes)

    @cached_property
    def lists_labels(self) -> bool:
        """Whether its cells are sets of labels, such as `cat;dog` or `['cat', 'dog']`."""
        if self.numbers is not None:
            return False
        cells = [[part.strip() for part in re.split("[;|,]", cell)] for cell in self.classes]
        joined = [parts for parts in cells if len(parts) > 1]
        is_bracketed = bool(joined) and all(is_list(parts[0]) for parts in joined)
        return is_bracketed or any(self.classes.issuperset(parts) for parts in joined)


@dataclass(frozen=True, eq=False)
class Sheet:
    """One table of a file."""

    table: Table
    words: Words  # of its path
    name: str | None = None  # in a workbook of several
    is_given: bool = False  # the user named the file

    @property
    def source(self) -> Source:
        return self.table.source

    @cached_property
    def _fields(self) -> list[Field]:
        names = data_columns(self.table, [])
        return [Field(self, name) for name in names if names.count(name) == 1]

    @cached_property
    def target_words(self) -> Words:
        """Beside `actual_loss`, the word `loss` names the target, and not an error of the model."""
        for words in map(words_of, self.table.header[:_MOST_READ_AT_ONCE]):
            if len(words) == 2 and says(words, "truth") and says(words, "derived"):
                return tuple(word for word in words if says([word], "derived"))
        return ()

    @property
    def lists_metrics(self) -> bool:
        """As `{"test_auc": 0.9, "test_f1": 0.8}` does, which looks like answers by id."""
        if self.source.size() > _LARGEST_SUMMARY or len(self._fields) not in (2, 3):
            return False
        return sum(map(names_metric, self._fields[0].spellings.values())) > 1

    def dividers(self, kind: str) -> list[Field]:
        """The columns with such a name as `epoch` that do take several values."""
        named = [field for field in self.fields if is_listed(field.name, "others", kind)]
        return [field for field in named if 1 < len(field.classes) <= len(field) // 2]

    @cached_property
    def roles(self) -> dict[str, Field]:
        """The columns that divide or weigh the rows."""
        found: dict[str, Field] = {}
        for role in _ROLES:
            for field in self._fields:
                # A fault in the rows is reported when they are loaded, if they ever are.
                with suppress(AuditError):
                    if is_listed(field.name, "others", role) and _can_play(field, role):
                        found.setdefault(role, field)
        return found

    def has_role(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    @cached_property
    def ids(self) -> list[Field]:
        return [field for field in self._fields if field.is_id and field not in self.roles.values()]

    @cached_property
    def fields(self) -> list[Field]:
        """The columns that could hold truth or answers."""
        taken = (*self.ids, *self.roles.values())
        return [field for field in self._fields if field not in taken and field.hint != "derived"]

    def hinting(self, *hints: str | None) -> list[Field]:
        return [field for field in self.fields if field.hint in hints]

    def field(self, name: str) -> Field | None:
        return next(
            (field for field in self.fields if header_key(field.name) == header_key(name)), None
        )

    def read(self, fields: Iterable[Field]) -> None:
        """Read these columns in one pass, where the format gains by it."""
        names = [field.name for field in fields][:_MOST_READ_AT_ONCE]
        if not isinstance(self.table, LoadedTable):
            self.table.prefetch(dict.fromkeys(names, True))

    @property
    def is_cheap(self) -> bool:
        """Whether it costs little to read every column."""
        return len(self.table.header) <= _MOST_READ_AT_ONCE and self.source.size() <= _CHEAP_BYTES

    @property
    def total_row(self) -> str | None:
        """The word that marks a last row of sums, as spreadsheets have."""
        if not self._fields or not self.is_cheap:
            return None
        labels = as_labels(self.table.column(self._fields[0].name, numeric=True))
        last = labels.at(len(labels) - 1)
        return last if is_listed(last, "totals") and labels.is_(last).sum() == 1 else None

    @property
    def is_one_bare_column(self) -> bool:
        return self.table.is_bare and len(self.table.header) == 1

    @cached_property
    def is_summary(self) -> bool:
        names = [field.name for field in self._fields[:_MOST_READ_AT_ONCE]]
        is_of_metrics = 2 * sum(map(names_metric, names)) > len(names) > 1
        is_of_metrics = is_of_metrics and not self.hinting("truth")
        return is_of_metrics or says(self.table.header, section="summaries")

    @cached_property
    def is_named_as_predictions(self) -> bool:
        stem = stem_words(self.source)
        words = stem if says(stem[:1], "features", section="files") else self.words
        return self.is_given or names_predictions(words)

    @cached_property
    def is_named_as_truth(self) -> bool:
        return names_truth(stem_words(self.source))


def sheets_of(source: Source, folder: Source, is_given: bool) -> Iterator[Sheet]:
    words = path_words(source, folder)
    names = sheets_with_rows(source) if source.suffix in (".xlsx", ".xlsm") else []
    if len(names) < 2:
        yield Sheet(open_table(source), words, None, is_given)
        return
    for name in names:
        yield Sheet(open_table(source, (), name), (*words, *words_of(name)), name, is_given)


def _can_play(field: Field, role: str) -> bool:
    if role == "split":
        return bool(field.classes) and all(map(split_named, field.classes))
    if role == "count":
        # Counts of examples stand beside nothing but the cell that they count.
        return len(field.sheet.table.header) <= 4 and not field.has_fractions
    count = len(field.classes)
    if role == "query":
        return count > 1
    if not 0 < count <= min(100, len(field) // 2):
        return False
    if role != "model":
        return count > 1
    # Each model answers every example. A car's `model` or a payment's `method` is a feature.
    sizes = np.bincount(field.labels.codes)
    is_even = sizes.max() <= 1.05 * sizes[sizes > 0].min()
    return bool(is_even) or all(model_in(words_of(name)) for name in field.classes)
