"""`carre snapshot`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Force, OutputTable, PlaybookName, SourceArgument, TableOptions, with_options
from .terminal import note, working


@with_options
def snapshot(
    source: SourceArgument,
    playbook: PlaybookName,
    output: OutputTable,
    current: Annotated[
        bool, typer.Option("--current", help="Write today's row for each customer instead.")
    ] = False,
    force: Force = False,
    *,
    options: TableOptions,
) -> None:
    """Write the table that `fit` learns from: a row for each customer on each past date.

    Example: carre snapshot export/ --playbook mine.yaml -o snapshots.parquet
    """
    from ...catalog import Playbook
    from ...catalog.history import DATE_PROBLEM, SNAPSHOT_DATE
    from ...engine.history import days_of, notes_on, open_history
    from ...engine.tables import date_of, write_parts
    from . import files, outputs

    declared = Playbook.load(playbook)
    names = [DATE_PROBLEM, declared.target.column, *(each.name for each in declared.columns)]
    kind = outputs.Kind("a table of snapshots", SNAPSHOT_DATE, "\n".join(names), "\n")
    outputs.check(output, kind, Path(source), force=force)
    with working("Counting"), open_history(options.source(source), declared) as history:
        days = [history.as_of] if current else days_of(history)
        rows = write_parts([history.current()] if current else history.past(days), output)
    files.report_dates(date_of(history.as_of), notes_on(history))
    dates = " to ".join(dict.fromkeys([date_of(days[0]), date_of(days[-1])]))
    note(f"Wrote {rows:,} rows, dated {dates}, to {output}.")
