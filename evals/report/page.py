"""Fills the report's template. Everything from a run is escaped, and plots are inert images."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment

from ..harness.nouns import Run
from .plots import draw


def render_report(run: Run) -> str:
    """Give the report's HTML."""
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        source
    )
    images = [(plot.title, b64encode(draw(plot)).decode()) for plot in run.findings.plots]
    return template.render(run=run, images=images)
