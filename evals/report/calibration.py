"""The plot of predicted against real leaving rates."""

from collections.abc import Mapping, Sequence

from .findings import Plot, Series


def calibration_plot(title: str, curves: Mapping[str, Sequence[tuple[float, float]]]) -> Plot:
    """Plot each model's groups, as their mean risk and the share who left, beside the ideal."""
    series = [
        Series(name=name, x=[risk for risk, _ in groups], values=[left for _, left in groups])
        for name, groups in curves.items()
    ]
    top = max(risk for groups in curves.values() for risk, _ in groups)
    return Plot(
        title=title,
        kind="lines",
        series=[*series, Series(name="ideal", x=[0, top], values=[0, top])],
        x_title="Predicted risk",
        y_title="Share who left",
    )
