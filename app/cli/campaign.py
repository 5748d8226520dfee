"""`carre campaign plan`, `start`, `stop`, `list` and `do-not-contact`."""

import getpass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .ledger import (
    Business,
    LedgerUrl,
    announce,
    existing_ledger,
    ledger_to_read,
    ledger_to_write,
    naming_new_businesses,
)
from .options import (
    AdvisorFolder,
    AsJson,
    Force,
    HtmlFile,
    OutputTable,
    Sheet,
    SourceArgument,
    TableOptions,
    group,
    with_options,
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
@with_options
def plan(
    source: SourceArgument,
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
    holdout: Annotated[
        float | None,
        typer.Option(help="The share held out as control. By default, as the size needs."),
    ] = None,
    explore: Annotated[
        float | None,
        typer.Option(help="A fixed share that gets another offer, in place of hedging."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=10**9, help="New each time, by default.")
    ] = None,
    ledger: LedgerUrl = None,
    html: HtmlFile = None,
    force: Force = False,
    as_json: AsJson = False,
    *,
    options: TableOptions,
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
    from . import files, outputs, pages

    outputs.check(output, outputs.PLAN, Path(source), *filter(None, [do_not_contact]), force=force)
    pages.check(html, force=force)
    advisor = Advisor.load(advisor_folder)
    playbook = advisor.playbook
    require_money(playbook)
    known = existing_ledger(ledger)
    if not force:
        _keep_started_plan(output, known)
    frame = files.customers(source, advisor, options)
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
    announce(known, playbook)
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
        typer.Option(
            formats=["%Y-%m-%d"],
            help=f"Its last day. By default the risk's period, or {_DAYS} days.",
        ),
    ] = None,
    ledger: LedgerUrl = None,
) -> None:
    """Record a plan's assignments in the ledger, so that the desk follows them.

    Example: carre campaign start plan.csv --ends 2027-06-30
    """
    from ...engine.campaigns import read_plan, read_plan_file, start_campaign

    with working("Recording"):
        table = read_plan_file(plan_file)
        # A file that is no plan must not leave a new ledger behind.
        days = read_plan(table)["days"].dropna()
        last_day = ends or datetime.now() + timedelta(
            days=float(days.iloc[0]) if len(days) else _DAYS
        )
        closing = datetime.combine(last_day, datetime.max.time()).astimezone()
        started = start_campaign(table, ledger_to_write(ledger), closing, staff=getpass.getuser())
    typer.echo(started.id)
    note(f"Started. The desk follows it until the end of {last_day:%Y-%m-%d}.")
    if not ends and days.empty:
        note(f"The playbook states no period, so it runs for {_DAYS} days.", "yellow")
    note("To send the offers, run `carre prescribe`: it leaves out whoever has answered since.")


@app.command()
def stop(
    campaign: Annotated[str, typer.Argument(help="The id that `start` printed.")],
    ledger: LedgerUrl = None,
) -> None:
    """End a campaign before its date.

    Example: carre campaign stop c-1a2b3c4d
    """
    ledger_to_write(ledger, create=False).campaigns.stop(campaign)
    note("Stopped.")


@app.command("list")
def list_campaigns(ledger: LedgerUrl = None) -> None:
    """List the campaigns that have been started.

    Example: carre campaign list
    """
    known = ledger_to_read(ledger)
    for each in known.campaigns.all() if known else ():
        days = f"{each.at.astimezone():%Y-%m-%d} to {each.ends.astimezone():%Y-%m-%d}"
        typer.echo(f"{each.id}  {days}  {each.business or ''}".rstrip())


@app.command("do-not-contact")
def bar(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of ids.")],
    column: Annotated[str, typer.Option(help="Their column, if there are several.")] = "id",
    remove: Annotated[bool, typer.Option("--remove", help="Take them off the list.")] = False,
    business: Business = None,
    ledger: LedgerUrl = None,
    sheet: Sheet = None,
) -> None:
    """Keep people out of every plan and call list, or let them back.

    Without --business, it holds for every business in the ledger.

    Example: carre campaign do-not-contact opt-outs.csv --column customerID
    """
    from ...engine.tables import read_ids

    ids, known = read_ids(file, column, sheet), ledger_to_write(ledger, create=not remove)
    with naming_new_businesses(known):
        outcome = "opted_in" if remove else "opted_out"
        added = known.add(ids, outcome, business=business or None, staff=getpass.getuser())
    what = "opt-ins" if remove else "opt-outs"
    note(f"Added {added:,} {what}. {len(ids) - added:,} were on record already.")


def _keep_started_plan(output: Path, ledger: "Ledger | None") -> None:
    """Refuse to write over the only record of how a campaign was drawn."""
    from ...engine.campaigns import read_plan_file
    from .outputs import in_the_way, is_filled

    started = [each.id for each in ledger.campaigns.all()] if ledger else []
    if started and is_filled(output) and read_plan_file(output)["campaign"].isin(started).any():
        raise in_the_way(output, "is the plan of a started campaign")


def _read_caps(given: list[str]) -> dict[str, int]:
    from ...catalog import CarreError

    pairs = [each.rpartition("=")[::2] for each in given]
    caps = {action.strip(): int(n) for action, n in pairs if action and n.strip().isdecimal()}
    if len(caps) != len(given):
        raise CarreError("Write a cap as ACTION=N, once for an action.")
    return caps
