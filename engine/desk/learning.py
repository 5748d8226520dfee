"""Lets an advisor learn from the answers in a ledger."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from ..advisor import Advisor
from ..standing import count_rates
from ..tables import Ids, already_left, as_ids, id_column

if TYPE_CHECKING:
    from ..ledger import Ledger


def learn_from_ledger(
    advisor: Advisor, ledger: "Ledger", customers: pd.DataFrame | None = None
) -> Advisor:
    """Give an advisor whose acceptance rates, and risk for those who ask to leave, follow a ledger.

    Each moves from the playbook's guess in proportion to the answers. No effect is learned, since
    calls are not randomized.

    Args:
        advisor: It is not changed.
        ledger: The business's.
        customers: A table with the id and the target, to tell who has left since they called.
    """
    playbook, gone = advisor.playbook, None
    if customers is not None:
        has_left = already_left(customers, playbook).to_numpy(bool, na_value=False)
        gone = Ids(as_ids(id_column(customers, playbook))[has_left]) if has_left.any() else None
    rates = count_rates(ledger, playbook, advisor.learned.rates, gone)
    return advisor.having(replace(advisor.learned, rates=rates))
