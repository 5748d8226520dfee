"""`carre campaign report` and `learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .customers import OptionalAdvisor
from .ledger import LedgerUrl, existing_ledger, ledger_to_read
from .options import (
    AdvisorFolder,
    AsJson,
    Force,
    HtmlFile,
    TableOptions,
    with_options,
)
from .terminal import note, result, result_json, working

if TYPE_CHECKING:
    import pandas as pd

    from ...engine import Advisor

app = typer.Typer()

_OF_A_PLAN, _OF_A_TABLE = "For a plan", "For any randomized table"
_OUTCOMES = "A later table with the id and the target, leavers included."
_Planned = Annotated[
    str | None,
    typer.Option(
        help="For a plan of carre 0.1.0: the table that it was planned from.",
        rich_help_panel=_OF_A_PLAN,
    ),
]


def _column(about: str, name: str = "COLUMN") -> typer.models.OptionInfo:
    return typer.Option(metavar=name, help=about, rich_help_panel=_OF_A_TABLE)


@app.command()
@with_options
def report(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A plan, a started campaign's id, or any randomized table."
        ),
    ],
    advisor_folder: OptionalAdvisor = None,
    outcomes: Annotated[
        str | None, typer.Option(help=_OUTCOMES, rich_help_panel=_OF_A_PLAN)
    ] = None,
    customers: _Planned = None,
    ledger: LedgerUrl = None,
    arm: Annotated[str | None, _column("What each row was assigned.")] = None,
    control: Annotated[str | None, _column("The arm that got nothing.", "VALUE")] = None,
    outcome: Annotated[str | None, _column("What came of it.")] = None,
    good: Annotated[str | None, _column("The outcome that is wanted.", "VALUE")] = None,
    features: Annotated[str | None, _column("Columns from before the draw.", "A,B")] = None,
    probability: Annotated[
        str | None, _column("Each row's chance of its arm, if it varied.")
    ] = None,
    html: HtmlFile = None,
    force: Force = False,
    as_json: AsJson = False,
    *,
    options: TableOptions,
) -> None:
    """Measure each arm's effect against the control.

    Example: carre campaign report plan.csv --advisor advisor --outcomes later.csv

    Example: carre campaign report test.csv --arm group --control none --outcome stayed --good 1
    """
    from ...catalog import CarreError, Column
    from ...catalog.sample import is_synthetic
    from ...engine import Advisor, read_table
    from ...engine.campaigns import report_campaign, report_experiment
    from ...engine.effects import read_experiment
    from ...evals.campaign_report import report_findings
    from ..views.findings import findings_view
    from . import pages

    pages.check(html, force=force)
    advisor = Advisor.load(advisor_folder) if advisor_folder else None
    if arm and outcome and control is not None and good is not None and not outcomes:
        table = read_table(
            file, sheet=options.sheet, decimal=options.decimal, expecting=[arm, outcome]
        )
        named: list[str | Column] = [*filter(None, map(str.strip, (features or "").split(",")))]
        named = named or [*(advisor.playbook.inputs.values() if advisor else ())]
        with working("Measuring"):
            found = report_experiment(
                read_experiment(table, arm, control, outcome, good, named, probability)
            )
    elif advisor and outcomes and not (arm or outcome or features or probability):
        table, later = _plan(file, ledger), _later(advisor, outcomes, customers, options)
        with working("Measuring"):
            found = report_campaign(advisor, table, *later, ledger_to_read(ledger))
    else:
        raise CarreError(
            "For a plan, give --advisor and --outcomes. For any other randomized table, give "
            "--arm, --control, --outcome and --good."
        )
    title, findings = f"Campaign {found.campaign or file.name}", report_findings(found)
    pages.write(html, title, findings)
    if as_json:
        result_json(found.model_dump())
        note(found.balance.verdict)
    else:
        result(findings_view(title, findings, synthetic=is_synthetic(table.iloc[0, 0]), plots=True))


@app.command()
@with_options
def learn(
    plan_file: Annotated[
        Path,
        typer.Argument(
            metavar="PLAN", help="The file that `plan` wrote, or a started campaign's id."
        ),
    ],
    advisor_folder: AdvisorFolder,
    outcomes: Annotated[str, typer.Option(help=_OUTCOMES)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new advisor's folder.")],
    customers: _Planned = None,
    ledger: LedgerUrl = None,
    *,
    options: TableOptions,
) -> None:
    """Write a new advisor whose effects are updated by what a campaign measured.

    Example: carre campaign learn plan.csv --advisor advisor --outcomes later.csv -o learned
    """
    from ...catalog import CarreError
    from ...engine import Advisor, learn_from_campaign, learn_from_ledger
    from ..views.learned import learned_view, what_was_learned

    if output.resolve() == advisor_folder.resolve():
        raise CarreError(f"{output} is the advisor to learn from. Choose another folder.")
    advisor = Advisor.load(advisor_folder)
    later, planned = _later(advisor, outcomes, customers, options)
    table, known = _plan(plan_file, ledger), existing_ledger(ledger)
    with working("Learning"):
        learned = learn_from_campaign(advisor, table, later, planned)
        learned = learn_from_ledger(learned, known, later) if known else learned
    learned.save(output)
    result(learned_view(advisor, learned, table, later if planned is None else planned))
    for line in what_was_learned(learned):
        note(line)
    note(f"Saved the advisor in {output}.")


def _plan(given: Path, url: str | None) -> "pd.DataFrame":
    """Read a plan from its file or, given its id, from the ledger that it was started in."""
    from ...engine.campaigns import read_plan_file

    ledger = None if given.exists() else existing_ledger(url)
    kept = ledger.campaigns.plan(str(given)) if ledger else None
    return read_plan_file(given) if kept is None else kept


def _later(
    advisor: "Advisor",
    outcomes: str,
    customers: str | None,
    options: TableOptions,
) -> tuple["pd.DataFrame", "pd.DataFrame | None"]:
    from ...engine.history import is_plain
    from . import files

    playbook, source = advisor.playbook, options.source(outcomes)
    if is_plain(source, playbook):
        later = source.read(source.names[0], playbook, [playbook.target.column])
    else:
        later = files.customers(outcomes, advisor, options)
    return later, files.customers(customers, advisor, options) if customers else None
