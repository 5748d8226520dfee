"""Runs an advisor on Apache Spark."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

from ...catalog import CarreError
from ..advisor import Advisor
from ..deciding import Candidates
from ..standing import Register
from ..tables import Ids, as_ids, find_header, require_headers
from .sending import Sender

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from ..ledger import Ledger


def prescribe_spark(
    advisor: Advisor,
    customers: "DataFrame",
    *,
    explain: bool = True,
    candidates: Candidates | None = None,
    ledger: "Ledger | None" = None,
) -> "DataFrame":
    """Give the columns of `Advisor.prescribe` for a Spark DataFrame, lazily.

    carre must be installed on the executors. Only the id, the inputs and the target are sent to
    Python, and the id keeps its type. With a ledger, the columns are those of `prescribe_table`:
    the ledger and the ids are then read at once, on the driver.
    """
    try:
        from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_type
    except ImportError as error:
        raise CarreError('For Spark, install the extra: pip install ".[spark]"') from error

    playbook = advisor.playbook
    target = find_header(customers.columns, playbook.target.column)
    names = [playbook.id, *playbook.inputs, *[playbook.target.column] * (target is not None)]
    headers = require_headers(customers.columns, names)
    # Spark would read a dot in a header as a path, unless the header is in backticks.
    quoted = (f"`{headers[name].replace('`', '``')}`" for name in names)
    chosen = customers.select(*quoted).toDF(*(f"c{at}" for at in range(len(names))))
    answer = partial(advisor.prescribe, explain=explain, candidates=candidates)
    if ledger:
        twins = Ids(as_ids(chosen.select("c0").toArrow().column(0).to_pandas())).twins
        register = Register.of(ledger, playbook, twins=twins)
        answer = Sender(advisor, register, explain, candidates).prescribe
    empty = answer(pd.DataFrame(columns=names))
    id_type = to_arrow_type(customers.schema[headers[playbook.id]].dataType)
    answers = pa.Schema.from_pandas(empty.iloc[:, 1:], preserve_index=False)
    fields = [
        (each.name, pa.string() if each.type == pa.large_string() else each.type)
        for each in answers
    ]
    schema = pa.schema([(playbook.id, id_type), *fields])

    def prescribe(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            frame = batch.rename_columns(names).to_pandas()
            table = answer(frame).iloc[:, 1:]
            columns = [batch.column(0), *pa.Table.from_pandas(table, preserve_index=False).columns]
            yield from pa.table(columns, schema.names).cast(schema).to_batches()

    return chosen.mapInArrow(prescribe, from_arrow_schema(schema))  # pyright: ignore[reportArgumentType]
