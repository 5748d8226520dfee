"""A team's own fitted classifier. It gets its columns spelt and typed as it was trained on them."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Protocol, Self

import numpy as np
import pandas as pd
from pydantic import Field, SkipValidation

from ...catalog import CarreError, Category, Column, Playbook
from ...catalog.columns import BLANK, Values
from ...catalog.errors import list_some
from ...catalog.spelling import fold_name, synonyms
from ..tables import Customers, code_column, require_headers, size_of
from .examples import Examples, typical
from .model import Floats, RiskModel, impute, log_odds_of
from .shapley import estimate_drivers

_Cell = str | bool | int | float | None
_CHECKED_ROWS = 5_000


class Classifier(Protocol):
    """A fitted model in the manner of scikit-learn."""

    def predict_proba(self, rows: Any, /) -> Any:
        """Give each row's probability of each class."""
        ...


@dataclass(frozen=True)
class Input:
    """One column as the training table held it."""

    column: str
    header: str
    dtype: str
    fill: float | None
    """The coded value that stands in for a blank, unless the training table had blanks too."""
    cells: list[_Cell] | None = None
    """For a category, the cell that stands for each level."""
    categories: list[_Cell] | None = None

    @classmethod
    def of(cls, column: Column, cells: pd.Series) -> Self:
        """Note how a table holds a column."""
        values, is_text = (
            code_column(column, cells).values,
            pd.api.types.is_string_dtype(cells.dtype),
        )
        fill = None if cells.hasnans else typical(column, values)
        if not isinstance(column, Category):
            return cls(
                column.name, str(cells.name), "float64" if is_text else str(cells.dtype), fill
            )
        commonest = cells.groupby(values).agg(lambda alike: alike.mode().head(1).tolist())
        seen = {code: found[0] for code, found in commonest.items() if code != BLANK}
        usual = seen.get(int(typical(column, values)))
        spelt = [
            seen.get(at, level if is_text else usual) for at, level in enumerate(column.levels)
        ]
        categories = cells.cat.categories.tolist() if cells.dtype == "category" else None
        return cls(column.name, str(cells.name), str(cells.dtype), fill, spelt, categories)

    def __call__(self, values: Values) -> Any:
        """Turn coded values back into cells."""
        dtype: Any = pd.CategoricalDtype(self.categories) if self.categories else self.dtype
        if self.cells is not None:
            blank = np.nan if self.fill is None else self.cells[int(self.fill)]
            return pd.Series([*self.cells, blank], dtype=dtype).take(values).reset_index(drop=True)
        numbers = pd.Series(values if self.fill is None else impute(values, self.fill))
        return (numbers.round() if "int" in self.dtype.lower() else numbers).astype(dtype)


@dataclass(frozen=True, eq=False)
class SuppliedModel(RiskModel):
    """All that is saved about a classifier, and the classifier itself, which is not."""

    inputs: list[Input]
    leaving: int
    """The column of `predict_proba` that means leaving."""
    answers: list[float] = field(default_factory=list)
    """Its risks for the background rows, by which it is known again."""
    classifier: Annotated[SkipValidation[Any], Field(exclude=True)] = None
    kind: Literal["own"] = "own"

    def risk(self, customers: Customers) -> Floats:
        """Give each customer's risk."""
        if not size_of(customers):
            return np.empty(0)
        rows = pd.DataFrame({each.header: each(customers[each.column]) for each in self.inputs})
        is_positional = hasattr(self.classifier, "n_features_in_") and not _trained_on(
            self.classifier
        )
        return np.array(
            self.classifier.predict_proba(rows.to_numpy() if is_positional else rows), float
        )[:, self.leaving]

    def drivers(
        self, customers: Customers, background: Customers
    ) -> tuple[float, dict[str, Floats]]:
        """Estimate SHAP values. A column that the classifier is not given has none."""
        used = [each.column for each in self.inputs]
        own, others = ({name: rows[name] for name in used} for rows in (customers, background))
        base, values = estimate_drivers(lambda rows: log_odds_of(self.risk(rows)), own, others)
        return base, {name: values.get(name, np.zeros(size_of(customers))) for name in customers}

    def with_classifier(self, classifier: Classifier, background: Customers) -> Self:
        """Give the saved model its classifier again, if it is the same one."""
        model = replace(self, classifier=classifier)
        if not np.allclose(_try_out(model, background, ""), self.answers, atol=1e-6):
            raise CarreError(
                "This is not the classifier that the advisor was fitted with. Fit again."
            )
        return model


def adopt(
    classifier: Classifier,
    playbook: Playbook,
    frame: pd.DataFrame,
    examples: Examples,
    background: Customers,
) -> SuppliedModel:
    """Wrap a classifier, once it is seen to work on the playbook's unprotected columns alone."""
    headers = require_headers(frame, playbook.inputs)
    names = {fold_name(name): name for name in playbook.inputs}
    in_order = [header for header in frame if fold_name(header) in names]
    wanted = [*map(str, _trained_on(classifier) or in_order)]
    inputs = [
        Input.of(playbook.inputs[name], frame[headers[name]].rename(header))
        for header in wanted
        if (name := names.get(fold_name(header)))
    ]
    model = SuppliedModel(inputs, _leaving_class(classifier, playbook), classifier=classifier)

    # A pipeline may list a column only to drop it, so the test is whether it runs without.
    withheld = [header for header in wanted if fold_name(header) not in names]
    private = {fold_name(column.name) for column in playbook.columns if column.protected}
    protected = [header for header in withheld if fold_name(header) in private]
    cause = " It is given only the playbook's unprotected columns."
    if protected:
        cause = f" It was fitted with the protected {list_some(protected)}: fit it without."
    elif withheld:
        cause = f" It needs {list_some(withheld)}, which the playbook does not declare as inputs."
    checked = examples.sample(_CHECKED_ROWS)
    risk = _try_out(model, checked.customers, cause)
    if risk[checked.left].mean() < risk[~checked.left].mean():
        raise CarreError("The classifier gives those who left the lower risk. Check its classes.")
    return replace(model, answers=model.risk(background).tolist())


def _trained_on(classifier: Classifier) -> list[Any]:
    """Give the names of a classifier's columns, if it knows them. LightGBM makes some up."""
    names = [*getattr(classifier, "feature_names_in_", ())]
    return [] if names[:1] == ["Column_0"] else names


def _try_out(model: SuppliedModel, customers: Customers, cause: str) -> Floats:
    try:
        risk = model.risk(customers)
    except Exception as error:
        raise CarreError(f"The classifier cannot score the rows.{cause} ({error!r})") from error
    if not ((risk >= 0) & (risk <= 1)).all():
        raise CarreError("The classifier's predict_proba gives values that are not from 0 to 1.")
    return risk


def _leaving_class(classifier: Classifier, playbook: Playbook) -> int:
    """Find the class that the playbook calls leaving, or else the one called 1 or True."""
    classes, target = [*getattr(classifier, "classes_", (0, 1))], playbook.target
    codes = [target.category.find(each) for each in classes]
    leaving = [
        "yes" in synonyms(str(each)) if None in codes else target.has_left(code)
        for each, code in zip(classes, codes, strict=True)
    ]
    if sum(leaving) != 1:
        raise CarreError(
            f"Exactly one of the classifier's classes ({list_some(map(str, classes))}) must be "
            f"{list_some(target.left)}, 1 or True."
        )
    return leaving.index(True)
