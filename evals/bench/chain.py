"""Times what LangChain and the fact check add to a prescription."""

from collections.abc import Iterator
from functools import partial

from ...agent import create_prescription_chain
from ...agent.chain.explaining import figures
from ...catalog import sample_customers
from ...engine import Advisor, FactChecker
from ...tools import RetentionToolkit
from .timing import Timing, median_seconds

_CUSTOMERS = 500


def time_chain(rows: int) -> Iterator[Timing]:
    """Time the chain, a tool and a check on single customers, beside `advise`."""
    advisor = Advisor.fit(sample_customers(seed=1), "telco")
    book = sample_customers(rows, seed=3)
    records = book.head(_CUSTOMERS).to_dict("records")
    baseline = median_seconds(advisor.advise, records)
    timing = partial(Timing, job="One customer, through LangChain")
    yield timing(method="advise", seconds=baseline)

    chained = median_seconds(create_prescription_chain(advisor).invoke, records)
    yield timing(method="the chain, with no model", seconds=chained)
    yield timing(method="what the chain adds", seconds=chained - baseline)

    tools = {
        tool.name: tool for tool in RetentionToolkit(advisor=advisor, customers=book).get_tools()
    }
    calls = [{"customer_id": record[advisor.playbook.id]} for record in records]
    seconds = median_seconds(tools["recommend_offers"].invoke, calls)
    yield timing(method=f"recommend_offers, among {rows:,} customers", seconds=seconds)

    checker = FactChecker(advisor.playbook)
    checks = [
        partial(
            checker.check,
            one.explanation or "",
            customer=record,
            action=one.action,
            figures=figures(one),
        )
        for record, one in zip(records, map(advisor.advise, records), strict=True)
    ]
    yield timing(method="a fact check", seconds=median_seconds(lambda check: check(), checks))
