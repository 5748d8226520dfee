"""Fills a page's template. Every value is escaped, and plots are inert images."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from .findings import Findings


def render_page(title: str, findings: Findings, template: str = "page", **values: Any) -> str:
    """Give a report's HTML. The plain `page` takes an `about` line, and `run` takes the `run`."""
    from jinja2 import Environment, FileSystemLoader

    from .plots import draw

    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    images = [(plot.title, b64encode(draw(plot)).decode()) for plot in findings.plots]
    page = templates.get_template(f"{template}.html")
    return page.render(title=title, findings=findings, images=images, **values)
