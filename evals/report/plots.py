"""Draws a plot's data as SVG."""

from io import BytesIO

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .findings import Plot

_COLOURS = ("#2563eb", "#d97706", "#059669", "#9333ea", "#dc2626", "#0891b2", "#64748b")
_MOST_MARKED = 15
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def draw(plot: Plot) -> bytes:
    """Give the plot as an SVG file."""
    with rc_context(_STYLE):  # pyright: ignore[reportArgumentType]
        figure = Figure(figsize=(5.6, 3.6), layout="constrained")
        axes = figure.subplots()
        {"bars": _bars, "lines": _lines, "grid": _grid}[plot.kind](axes, plot)
        axes.set(xlabel=plot.x_title, ylabel=plot.y_title)
        if plot.kind != "grid" and len(plot.series) > 1:
            figure.legend(loc="outside upper center", ncols=min(len(plot.series), 3), frameon=False)
        image = BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()


def _bars(axes: Axes, plot: Plot) -> None:
    thickness = 0.8 / len(plot.series)
    for at, series in enumerate(plot.series):
        values = np.array(series.values, float)
        ends = [each or (np.nan, np.nan) for each in series.intervals or ()]
        axes.barh(
            np.arange(len(values)) + (at + 0.5) * thickness - 0.4,
            values,
            thickness,
            xerr=abs(np.transpose(ends) - values) if ends else None,
            color=_COLOURS[at % len(_COLOURS)],
            label=series.name,
        )
    axes.set_yticks(range(len(plot.labels)), plot.labels)
    axes.invert_yaxis()


def _lines(axes: Axes, plot: Plot) -> None:
    for at, series in enumerate(plot.series):
        values, colour = np.array(series.values, float), _COLOURS[at % len(_COLOURS)]
        x, marker = series.x or range(len(values)), "o" if len(values) <= _MOST_MARKED else ""
        axes.plot(x, values, marker=marker, color=colour, label=series.name)
    if plot.labels:
        axes.set_xticks(range(len(plot.labels)), plot.labels)


def _grid(axes: Axes, plot: Plot) -> None:
    counts = np.array([series.values for series in plot.series], float)
    axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=max(counts.max(), 1))
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > counts.max() * 0.6 else "black"
        axes.text(column + 0.5, row + 0.5, f"{count:g}", ha="center", va="center", color=colour)
    axes.set_xticks(np.arange(len(plot.labels)) + 0.5, plot.labels, rotation=30, ha="right")
    axes.set_yticks(np.arange(len(counts)) + 0.5, [series.name for series in plot.series])
    axes.invert_yaxis()
