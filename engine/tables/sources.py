"""Where customers come from: a file, a folder of tables, a database, or frames."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.errors import list_some, quote, suggest
from ...catalog.spelling import fold_name
from .conversion import Converter
from .dates import read_days
from .formats import Wanted, is_a_table
from .numbers import Mark
from .reading import cleaned, read_file

Location = str | PathLike[str] | pd.DataFrame | Mapping[str, pd.DataFrame]

_SQLITE_ENDINGS = {".db", ".sqlite", ".sqlite3"}


@dataclass(frozen=True, eq=False)
class Source:
    """An export, and how to read it.

    Args:
        location: A file, a folder of tables, a database URL, a frame, or frames by table name.
        sheet: The sheet to read, when several of a workbook hold the same columns.
        decimal: The decimal mark, when no number in a file gives it away.
        as_of: The date of the export. By default it follows from the data.
    """

    location: Location = field(repr=False)
    sheet: str | None = None
    decimal: Mark | None = None
    as_of: date | str | None = None

    @classmethod
    def of(cls, given: Self | Location, **options: object) -> Self:
        """Give a source as it is, or make one. Options that are not None replace its own."""
        source = given if isinstance(given, Source) else cls(given)
        return replace(source, **{name: x for name, x in options.items() if x is not None})

    @property
    def as_of_day(self) -> int | None:
        """The given date of the export, as days since 1970."""
        if self.as_of is None:
            return None
        [day] = read_days(pd.Series([str(self.as_of)], name="--as-of"))
        if pd.isna(day):
            raise CarreError(f"{quote(self.as_of)} is no date. Write it as year-month-day.")
        return int(day)

    @property
    def url(self) -> str | None:
        """The database's, if it is one."""
        if not isinstance(self.location, str | PathLike):
            return None
        text = str(self.location)
        is_sqlite = Path(text).suffix.lower() in _SQLITE_ENDINGS
        return text if "://" in text else f"sqlite:///{text}" if is_sqlite else None

    @property
    def path(self) -> Path | None:
        """The file or the folder, if it is one."""
        is_a_path = isinstance(self.location, str | PathLike) and not self.url
        return Path(str(self.location)) if is_a_path else None

    @property
    def paths(self) -> list[Path]:
        """The one file that it is, if it is one, which no output may replace."""
        return [Path(self.location)] if isinstance(self.location, str | PathLike) else []

    @property
    def is_one_table(self) -> bool:
        """Whether it is a single file or frame."""
        return isinstance(self.location, pd.DataFrame) or bool(self.path and not self.path.is_dir())

    @cached_property
    def names(self) -> list[str]:
        """The names of its tables."""
        if isinstance(self.location, pd.DataFrame):
            return ["customers"]
        if isinstance(self.location, Mapping):
            return [*self.location]
        if self.url:
            from .databases import table_names

            return table_names(self.url)
        if self.path is None:
            kind = type(self.location).__name__
            raise CarreError(
                f"Give the customers as a pandas DataFrame, not a {kind}. "
                "A path or a URL will do too."
            )
        return sorted(self._files)

    def table_named(self, name: str | None) -> str:
        """Give a table's name as the source spells it. With None, that of the only table."""
        if name is None and len(self.names) != 1:
            raise CarreError(
                f"The source has {len(self.names)} tables ({list_some(self.names)}). Name the one "
                "with the customers in the playbook: `tables: {customers: NAME}`."
            )
        found = [each for each in self.names if name is None or fold_name(each) == fold_name(name)]
        if not found:
            hint = suggest(name or "", self.names)
            whole = "Give the whole folder or database." if self.is_one_table else hint
            raise CarreError(f"The source has no table {quote(name)}. {whole}")
        return found[0]

    def files(self, name: str) -> list[Path]:
        """Give the files that hold a table, if files do."""
        files = self._files.get(name, [])
        if len(files) > 1 and files[0].parent == self.path:
            twins = list_some(each.name for each in files)
            raise CarreError(f"{self.path} has the table {name} more than once: {twins}. Keep one.")
        return files

    def read(
        self, name: str, playbook: Playbook | None = None, expecting: Collection[str] = ()
    ) -> pd.DataFrame:
        """Read a whole table, as `read_table` reads a file."""
        parts = [*self._parts(name, playbook, expecting, whole=True)]
        return parts[0] if len(parts) == 1 else pd.concat(parts, ignore_index=True)

    def parts(self, name: str, expecting: Collection[str] = ()) -> Iterator[pd.DataFrame]:
        """Read a table a part at a time, leaving text as it is."""
        return self._parts(name, None, expecting, whole=False)

    def _parts(
        self, name: str, playbook: Playbook | None, expecting: Collection[str], *, whole: bool
    ) -> Iterator[pd.DataFrame]:
        if isinstance(self.location, pd.DataFrame):
            yield self.location
        elif isinstance(self.location, Mapping):
            yield self.location[name]
        elif self.url:
            from .databases import table_parts

            convert = Converter(self.decimal, semicolons=False) if whole else None
            yield from cleaned(table_parts(self.url, name, whole=whole), playbook, convert)
        else:
            names = [*expecting, *([playbook.id, *playbook.inputs] if playbook else ())]
            wanted = Wanted(frozenset(map(fold_name, names)), sheet=self.sheet, whole=whole)
            for path in self.files(name):
                yield from read_file(path, playbook, wanted, self.decimal, numbers=whole)

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        """A file is a table, and so are the files of a subfolder together."""
        if self.path is None:
            return {}
        tables: dict[str, list[Path]] = {}
        if not self.path.is_dir():
            return {_stem(self.path): [self.path]}
        for each in sorted(self.path.iterdir()):
            if each.is_file() and is_a_table(each):
                tables.setdefault(_stem(each), []).append(each)
            elif each.is_dir() and (inside := [*filter(is_a_table, sorted(each.iterdir()))]):
                tables.setdefault(each.name, inside)
        if not tables:
            raise CarreError(f"{self.path} holds no CSV, XLSX, Parquet or JSON Lines file.")
        return tables


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
