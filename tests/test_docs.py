"""Runs the examples in the README, the docs and the docstrings.

On a page, `python` blocks share one namespace, and `carre` lines of `sh` blocks run in order
between them. A block whose fence ends in `no-run` needs something from outside. A fence that ends
in `title=NAME` is written to that file. Hosted models are stood in for on loopback.
"""

import doctest
import importlib
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.downloads
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, carre, capsys, provider, monkeypatch):
    for redirect in ["OPENAI_BASE_URL", "GROQ_API_BASE"]:
        monkeypatch.setenv(redirect, provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    provider.says("Reason: OTHER\nPlan: NONE\nScore: 4")
    namespace = {"__name__": "example"}
    for language, flags, code in BLOCK.findall(page.read_text()):
        if "title=" in flags:
            Path(flags.partition("title=")[2]).write_text(code)
        elif language == "python" and "no-run" not in flags:
            exec(compile(code, page.name, "exec"), namespace)
            capsys.readouterr()
        elif language == "sh" and "no-run" not in flags:
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("carre "):
                    command, _, saved_as = line.partition(" > ")
                    ran = carre(*shlex.split(command, comments=True)[1:])
                    if saved_as:
                        Path(saved_as).write_text(ran.out)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()


@pytest.mark.parametrize(
    "path",
    [
        path.relative_to(ROOT)
        for typed in sorted(ROOT.glob("*/py.typed"))
        for path in sorted(typed.parent.rglob("*.py"))
        if ">>> " in path.read_text()
    ],
    ids=str,
)
def test_a_docstrings_examples_run(path):
    module = importlib.import_module(".".join(["carre", *path.with_suffix("").parts]))
    assert doctest.testmod(module).failed == 0
