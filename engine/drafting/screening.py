"""Decides what each column is: the id, an input, protected, or of no use to a model."""

from collections.abc import Sequence

from . import lexicon
from .leaks import Left, why_it_leaks
from .survey import MOST_DRAFTED_LEVELS, Survey

_MOSTLY = 0.9
_FEWEST_ROWS = 10
_TELLING_REPEATS = 5


def find_id(surveys: Sequence[Survey]) -> Survey | None:
    """Pick the column that best identifies a row, going by its name where there are several."""

    def could_be(each: Survey) -> bool:
        least = 0.5 if lexicon.PERSON_ID.search(each.words) else _MOSTLY
        is_private = lexicon.CONTACT.search(each.words) or is_protected(each)
        is_filled = each.cells.notna().mean() > _MOSTLY
        return bool(each.header) and each.uniqueness > least and is_filled and not is_private

    def merit(each: Survey) -> tuple[bool, ...]:
        return (
            not lexicon.ROW_COUNTER.search(each.words),
            bool(lexicon.PERSON_ID.search(each.words)) or each.words == "id",
            bool(lexicon.ID.search(each.words)),
        )

    return max(
        (each for each in surveys if could_be(each) and _identifies(each)), key=merit, default=None
    )


def find_person(surveys: Sequence[Survey]) -> Survey | None:
    """Pick the column that says whose a row is, where a customer has several rows."""
    named = [each for each in surveys if lexicon.PERSON_ID.search(each.words)]
    named = named or [each for each in surveys if each.words == "id"]
    filled = [
        x for x in named if x.cells.notna().mean() > _MOSTLY and x.cells.nunique() > _FEWEST_ROWS
    ]
    return max(filled, key=lambda each: each.uniqueness, default=None)


def is_protected(survey: Survey) -> bool:
    """Tell whether the header or the values suggest a trait that offers must not depend on."""
    values = {*map(lexicon.words, survey.spellings if len(survey.spellings) <= 12 else ())}
    by_initials = {"m", "f"} <= values and len(values) <= 4
    by_values = by_initials or any(map(lexicon.PROTECTED_VALUE.search, values))
    return by_values or bool(lexicon.PROTECTED.search(survey.words))


def why_set_aside(survey: Survey, left: Left) -> str | None:
    """Say why a model should not be given a column, if it should not."""
    if not survey.header:
        return "it has no header"
    if not survey.cells.count():
        return "it is empty"
    if lexicon.CONTACT.search(survey.words) and survey.cells.nunique() > _FEWEST_ROWS:
        return "it names a person, or a way to reach them"
    if _identifies(survey):
        return "it is an identifier"
    if leak := why_it_leaks(survey, left):
        return f"it gives the answer away: {leak}"
    if (distinct := survey.cells.nunique()) == 1:
        return "it has only one value"
    if lexicon.PLACE.search(survey.words):
        return "it is an exact place, which identifies people and stands in for protected traits"
    if survey.is_date:
        return "it is a date, which may have been set after they left"
    if not survey.is_number and (distinct > MOST_DRAFTED_LEVELS or survey.uniqueness > 0.5):
        return f"it has {distinct:,} different values, too many to learn from. Group them to use it"
    return None


def _identifies(survey: Survey) -> bool:
    """Tell an id or a code from a quantity, a date or prose."""
    known, said = survey.cells.dropna(), survey.words
    if lexicon.ID.search(said) or lexicon.PERSON_ID.search(said):
        return known.nunique() > MOST_DRAFTED_LEVELS or survey.uniqueness > 0.5
    if survey.uniqueness < 0.99 or len(known) < _FEWEST_ROWS or survey.is_date:
        return False
    if not survey.is_number:
        return known.str.fullmatch(r"[^\s@]*\d[^\s@]*").mean() > _MOSTLY
    low, high = known.min(), known.max()
    # A quantity on so short a range would repeat itself, as birthdays do.
    would_repeat = len(known) ** 2 / (2 * (high - low + 1)) > _TELLING_REPEATS and known.is_unique
    is_serial = would_repeat or lexicon.SERIAL.search(said) or (low >= 1e6 and high < 1.5 * low)
    return bool(is_serial) and not (known % 1).any()
