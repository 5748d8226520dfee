"""Findings in the terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from ...evals.report import Findings, Plot, Table
from .text import bar, panel, plain, table

_MOST_DRAWN = 2


def findings_view(
    title: str, findings: Findings, *, synthetic: bool, plots: bool = False
) -> RenderableType:
    """Show tables and warnings and, if asked, line plots as rows of bars."""
    drawn = map(_plot, findings.plots if plots else ())
    warnings = (plain(warning, "yellow") for warning in findings.warnings)
    return panel(title, [*map(_table, findings.tables), *drawn, *warnings], synthetic=synthetic)


def _table(figures: Table) -> RenderableType:
    headers = [figures.headers[0], *(f">{header}" for header in figures.headers[1:])]
    laid_out = table(headers, figures.rows)
    laid_out.show_header = any(figures.headers)
    note = [plain(figures.note, "dim")] if figures.note else []
    return Group(plain(figures.title, "bold cyan"), laid_out, *note)


def _plot(plot: Plot) -> RenderableType:
    top = max(abs(value or 0) for series in plot.series for value in series.values) or 1

    def cell(value: float | None) -> Text:
        if value is None:
            return plain("undefined")
        words = plain(f"{value:,.0f} " if top > 10 else f"{value:+.3f} ")
        return words + bar(value / top) if value > 0 and len(plot.series) <= _MOST_DRAWN else words

    positions = [f"{x:,.0f}" if x > 1 else f"{x:.0%}" for x in plot.series[0].x or ()]
    rows = zip(positions, *(map(cell, series.values) for series in plot.series), strict=True)
    headers = [f">{plot.x_title}", *(series.name for series in plot.series)]
    return Group(plain(plot.title, "bold cyan"), table(headers, rows))
