"""The one rule for when two ids are the same person.

Two ids are one person when their keys are equal. A key leaves out what files and typists do to an
id: letter case, leading zeros, number formatting, and punctuation where a letter meets a digit.
Other punctuation counts, so `1-23` and `12-3` are two people.

One table may hold two spellings of a key, such as `007` and `7`. It then says that they are two
people. They are called twins, and only their exact spellings tell them apart.
"""

import re
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...catalog import CarreError
from ...catalog.errors import quote

Hashes = NDArray[np.uint64]

_EMPTY = pa.scalar("", pa.large_string())
_BLOCK = 32_768
_NUMBER_LIKE = r"^[0-9][0-9.,' ]*[.,' ][0-9]+(e\+?[0-9]+)?$"
_GROUPING = r"[.,' ]"
# Three zeros after a mark are a group of digits, and any other number of them are decimals.
_ZERO_DECIMALS = r"[.,](00?|0000+)$"
_GROUPED = rf"^[0-9]{{1,3}}({_GROUPING}[0-9]{{2,3}})*{_GROUPING}[0-9]{{3}}$"
_EXPONENT = r"^[0-9]([.,][0-9]+[eE]\+?|[eE]\+)[0-9]+$"
_SCIENTIFIC = r"^[0-9][.,][0-9]+e\+?[0-9]{1,2}$"


class Ids:
    """A column of ids. All that follows from them is worked out once, when it is first needed."""

    def __init__(self, spellings: Any) -> None:
        texts = pa.array(spellings, pa.large_string())
        # Taking a few from a column that is in many pieces would copy all of it, every time.
        self.spellings = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts

    @staticmethod
    @lru_cache(maxsize=4_096)
    def one(customer_id: str) -> "Ids":
        """Give a column of one id. A call asks about the same one again and again."""
        return Ids([customer_id.encode(errors="replace").decode()])

    def __len__(self) -> int:
        """Count the ids, blank ones included."""
        return len(self.spellings)

    @cached_property
    def keys(self) -> pa.Array:
        """Each id's key."""
        return _keys(self.spellings)

    @cached_property
    def hashes(self) -> Hashes:
        """A number that stands for each key, since numbers are far quicker to join on."""
        return hash_texts(self.keys)

    @cached_property
    def spelling_hashes(self) -> Hashes:
        """The same for each id exactly as it is spelt."""
        return hash_texts(self.spellings)

    @cached_property
    def squashed(self) -> pa.Array:
        """Each id as a ledger of format 1 kept an opt-out: with no punctuation at all."""
        bare = _replace(_call("utf8_lower", self.spellings), r"\.0$|[-_./ #']", "")
        return _without_leading_zeros(bare, self.spellings)

    @cached_property
    def twins(self) -> "Ids":
        """The distinct spellings that share their key with another spelling."""
        shared = Ids(self.spellings.filter(_is_repeated(self.hashes)).drop_null().unique())
        return Ids(shared.spellings.filter(_is_repeated(shared.hashes)))

    def refuse_lost_digits(self) -> None:
        """Raise at an id that a spreadsheet has rounded, since nobody can tell whose it was."""
        suspects = self.spellings.filter(_matches(self.spellings, _EXPONENT))
        rounded = (
            suspects.filter(_matches(_keys(suspects), _EXPONENT)) if len(suspects) else suspects
        )
        if len(rounded):
            raise CarreError(
                f"The id {quote(rounded[0])} has lost digits in a spreadsheet. "
                "Export it again, with the ids as text."
            )


NOBODY = Ids([])


def tell_apart(keys: Hashes, spellings: Any, twins: Ids) -> tuple[NDArray[np.intp], Hashes]:
    """Say whom each of some ids means, in a table that has these twins.

    An id that is spelt as neither of two twins could be either, and is taken to mean both.

    Args:
        keys: The hashes of the ids' keys.
        spellings: The ids as they were written. They are needed only if there are twins.
        twins: The table's twins.

    Returns:
        The position of an id and a hash of the person, for each that is meant, in order.
    """
    if not len(twins):
        return np.arange(len(keys)), keys
    given = pd.DataFrame({"key": keys, "person": keys}).reset_index(names="position")
    known = pd.DataFrame({"key": twins.hashes, "person": twins.spelling_hashes})
    is_shared = given["key"].isin(known["key"]).to_numpy()
    given.loc[is_shared, "person"] = hash_texts(spellings.filter(is_shared))
    is_unclear = is_shared & ~given["person"].isin(known["person"])
    both = given[is_unclear].drop(columns="person").merge(known)
    meant = pd.concat([given[~is_unclear], both]).sort_values("position", kind="stable")
    return meant["position"].to_numpy(), meant["person"].to_numpy()


def id_key(customer_id: str) -> str:
    """Give one id's key."""
    return Ids.one(customer_id).keys[0].as_py()


def hash_texts(texts: Any) -> Hashes:
    """Give a 64-bit hash of each text. A missing one is hashed as if it were empty."""
    texts = pa.array(texts, pa.large_string())
    texts = texts.fill_null("") if texts.null_count else texts
    blocks = (texts[at : at + _BLOCK] for at in range(0, len(texts) or 1, _BLOCK))
    objects = (block.to_numpy(zero_copy_only=False) for block in blocks)
    return np.concatenate([pd.util.hash_array(each, categorize=False) for each in objects])


def _is_repeated(hashes: Hashes) -> NDArray[np.bool_]:
    return pd.Index(hashes).duplicated(keep=False)


def _keys(ids: Any) -> Any:
    text = _call("utf8_lower", _call("utf8_trim_whitespace", _as_typed(ids)))
    # A spreadsheet keeps an id as text by writing '007 or ="007".
    text = _call("utf8_ltrim", text, pc.TrimOptions("'#+ =\""))
    text = _call("utf8_rtrim", text, pc.TrimOptions('"'))
    is_number = _matches(text, _NUMBER_LIKE)
    if is_number.true_count:
        is_number = is_number.fill_null(False)
        plain = _as_whole_numbers(text.filter(is_number))
        text = pc.call_function("replace_with_mask", [text, is_number, plain])
    text = _replace(text, r"([0-9])[-_./ #]+([a-z])", r"\1\2")
    text = _replace(text, r"([a-z])[-_./ #]+([0-9])", r"\1\2")
    return _without_leading_zeros(text, ids)


def _as_typed(ids: Any) -> Any:
    """Undo what word processors and web pages do: other dashes and spaces, and unseen marks."""
    if not _call("string_is_ascii", ids).false_count:
        return ids
    text = _call("utf8_normalize", ids, pc.Utf8NormalizeOptions("NFKC"))
    return _replace(_replace(text, r"\p{Cf}", ""), r"[\p{Pd}\x{2212}]", "-")


def _without_leading_zeros(text: Any, ids: Any) -> Any:
    """Leave a single zero where nothing else would remain of an id."""
    rest = _call("utf8_ltrim", text, pc.TrimOptions("0"))
    is_empty = _is_empty(rest)
    if not is_empty.true_count:
        return rest
    is_zero = pc.call_function("and_not", [is_empty, _is_empty(ids)])
    return pc.call_function("if_else", [is_zero, pa.scalar("0", text.type), rest])


def _as_whole_numbers(text: Any) -> Any:
    """Write `1,234,567`, `1234567.00` and `1.234567e+06` as `1234567`. Leave the rest alone."""
    if _matches(text, _SCIENTIFIC).true_count:
        text = pa.array(map(_without_exponent, text.to_pylist()), text.type)
    text = _replace(text, _ZERO_DECIMALS, "")
    text = _replace(text, r"^([0-9]{4,})[.,]000$", r"\1")
    choices = [_matches(text, _GROUPED), _replace(text, _GROUPING, ""), text]
    return pc.call_function("if_else", choices)


def _without_exponent(text: str) -> str:
    """Spell a number out, if it shows every one of its digits."""
    if not re.match(_SCIENTIFIC, text):
        return text
    number = Decimal(text.replace(",", "."))
    is_complete = int(number.as_tuple().exponent) <= 0 and number == int(number)
    return str(int(number)) if is_complete else text


def _is_empty(text: Any) -> Any:
    return pc.call_function("equal", [text, _EMPTY])


def _matches(text: Any, pattern: str) -> Any:
    return _call("match_substring_regex", text, pc.MatchSubstringOptions(pattern))


def _replace(text: Any, pattern: str, replacement: str) -> Any:
    return _call("replace_substring_regex", text, pc.ReplaceSubstringOptions(pattern, replacement))


def _call(function: str, text: Any, options: Any = None) -> Any:
    return pc.call_function(function, [text], options)
