"""`carre campaign plan`, `start`, `stop`, `list` and `do-not-contact`."""

import getpass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .ledger import LedgerUrl, existing_ledger
from .options import (
    AdvisorFolder,
    AsJson,
    DecimalMark,
    HtmlFile,
    OutputTable,
    Sheet,
    TableFile,
    group,
)
from .terminal import note, result, result_json, working

if TYPE_CHECKING:
    from ...engine import Ledger

app = group(
    "Spend a budget well, and learn what really works.\n\n"
    "Example: carre campaign plan customers.csv --advisor advisor --budget 5000 -o plan.csv"
)

_DAYS = 90


@app.command()
def plan(
    file: TableFile,
    advisor_folder: AdvisorFolder,
    budget: Annotated[float, typer.Option(help="The most expected spend. inf for no limit.")],
    output: OutputTable,
    contacts: Annotated[int | None, typer.Option(help="The most offers to make.")] = None,
    cap: Annotated[
        list[str] | None,
        typer.Option(metavar="ACTION=N", help="The most of one offer. Repeatable."),
    ] = None,
    do_not_contact: Annotated[
        Path | None, typer.Option(help="A table of ids to leave out.")
    ] = None,
    holdout: Annotated[float, typer.Option(help="The share held out as control.")] = 0.1,
    explore: Annotated[float, typer.Option(help="The share that gets another offer.")] = 0.05,
    seed: Annotated[
        int | None, typer.Option(min=0, max=10**9, help="New each time, by default.")
    ] = None,
    ledger: LedgerUrl = None,
    html: HtmlFile = None,
    as_json: AsJson = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
) -> None:
    """Choose who gets which offer within a budget, and hold out a control group.

    Example: carre campaign plan customers.csv --advisor advisor --budget 5000 -o plan.csv
    """
    from ...catalog.sample import is_synthetic
    from ...engine import Advisor, plan_campaign
    from ...engine.campaigns import require_money
    from ...engine.tables import read_ids
    from ...evals.campaign_report import plan_findings
    from ..views.findings import findings_view
    from . import files, pages

    inputs = [file, *filter(None, [do_not_contact])]
    files.check_output(output, *inputs)
    pages.check(html)
    _keep_started_plan(output, known := existing_ledger(ledger))
    advisor = Advisor.load(advisor_folder)
    playbook = advisor.playbook
    require_money(playbook)
    frame = files.read(file, playbook, sheet, decimal)
    files.report_drift(advisor.drift(frame))
    with working("Planning"):
        planned = plan_campaign(
            advisor,
            frame,
            budget,
            contacts=contacts,
            caps=_read_caps(cap or []),
            do_not_contact=read_ids(do_not_contact, playbook.id) if do_not_contact else (),
            ledger=known,
            holdout=holdout,
            explore=explore,
            seed=seed,
        )
        findings = plan_findings(planned, playbook)
    files.write(planned.table, output, "rows")
    title = f"Campaign {planned.summary.campaign}, seed {planned.summary.seed}"
    pages.write(html, title, findings)
    if as_json:
        result_json(
            planned.summary.model_dump() | {"curve": [x.model_dump() for x in planned.curve]}
        )
    else:
        synthetic = advisor.training.synthetic or is_synthetic(planned.table.iloc[0, 0])
        result(findings_view(title, findings, synthetic=synthetic, plots=True))


@app.command()
def start(
    plan_file: Annotated[Path, typer.Argument(metavar="PLAN", help="The file that `plan` wrote.")],
    ends: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help=f"Its last day. {_DAYS} days on, by default."),
    ] = None,
    ledger: LedgerUrl = None,
) -> None:
    """Record a plan's assignments in the ledger, so that the desk follows them.

    Example: carre campaign start plan.csv --ends 2027-06-30
    """
    from ...engine import Ledger
    from ...engine.campaigns import read_plan_file, start_campaign

    last_day = ends or datetime.now() + timedelta(days=_DAYS)
    closing = datetime.combine(last_day, datetime.max.time()).astimezone()
    with working("Recording"):
        table = read_plan_file(plan_file)
        started = start_campaign(table, Ledger(ledger), closing, staff=getpass.getuser())
    typer.echo(started.id)
    note(f"Started. The desk follows it until the end of {last_day:%Y-%m-%d}. Keep {plan_file}.")


@app.command()
def stop(
    campaign: Annotated[str, typer.Argument(help="The id that `start` printed.")],
    ledger: LedgerUrl = None,
) -> None:
    """End a campaign before its date.

    Example: carre campaign stop c-1a2b3c4d
    """
    from ...engine import Ledger

    Ledger(ledger).campaigns.stop(campaign)
    note("Stopped.")


@app.command("list")
def list_campaigns(ledger: LedgerUrl = None) -> None:
    """List the campaigns that have been started.

    Example: carre campaign list
    """
    known = existing_ledger(ledger)
    for each in known.campaigns.all() if known else ():
        typer.echo(
            f"{each.id}  {each.at.astimezone():%Y-%m-%d} to {each.ends.astimezone():%Y-%m-%d}"
        )


@app.command("do-not-contact")
def bar(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of ids.")],
    column: Annotated[str, typer.Option(help="Their column, if there are several.")] = "id",
    remove: Annotated[bool, typer.Option("--remove", help="Take them off the list.")] = False,
    ledger: LedgerUrl = None,
) -> None:
    """Keep people out of every plan and call list, or let them back.

    Example: carre campaign do-not-contact opt-outs.csv --column customerID
    """
    from ...engine import Ledger
    from ...engine.tables import read_ids

    ids, listed = read_ids(file, column), Ledger(ledger).do_not_contact
    (listed.remove if remove else listed.add)(ids)
    note(f"The list now has {len(listed.all()):,}.")


def _keep_started_plan(output: Path, ledger: "Ledger | None") -> None:
    """Refuse to write over the only record of how a campaign was drawn."""
    from ...catalog import CarreError
    from ...engine.campaigns import is_plan, read_plan_file

    started = [each.id for each in ledger.campaigns.all()] if ledger else []
    if started and output.is_file() and output.stat().st_size:
        table = read_plan_file(output)
        if is_plan(table) and table["campaign"].isin(started).any():
            raise CarreError(f"{output} is the plan of a started campaign. Choose another name.")


def _read_caps(given: list[str]) -> dict[str, int]:
    from ...catalog import CarreError

    pairs = [each.rpartition("=")[::2] for each in given]
    caps = {action.strip(): int(n) for action, n in pairs if action and n.strip().isdecimal()}
    if len(caps) != len(given):
        raise CarreError("Write a cap as ACTION=N, once for an action.")
    return caps
