"""Runs the examples in the README, the docs and the docstrings.

On a page, `python` blocks share one namespace, and `carre` lines of `sh` blocks run in order
between them. A block whose fence ends in `no-run` needs something from outside. A fence that ends
in `title=NAME` is written to that file. Hosted models are stood in for on loopback.
"""

import doctest
import importlib
import io
import re
import shlex
from pathlib import Path

import pytest
from provider import Says

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def stand_in(request):
    """Answer as a model would, with the mistake that one page sets out to mend."""
    tools = {each["function"]["name"] for each in request.get("tools", ())}
    first, last = request["messages"][0]["content"], request["messages"][-1]
    who = {"customer_id": "SYNTHETIC-12"}
    if "next_offer" in tools and last["role"] == "user":
        is_yes = last["content"].startswith("Yes")
        return Says(calls=[("answer_offer", {"accepted": True}) if is_yes else ("next_offer", {})])
    if "new_caller" not in tools or last["role"] != "user":
        return "Reason: OTHER\nPlan: NONE\nScore: 4"
    if "cancel" in last["content"]:
        return Says(calls=[("recommend_offers", who | {"asked_to_leave": True})])
    if "relative" in first:
        return Says(calls=[("get_customer", who)])
    return Says(calls=[("record_outcome", who | {"outcome": "accepted"})])


def run_command(line, carre, monkeypatch):
    command, _, saved_as = line.partition(" > ")
    command, _, typed = command.partition(" < ")
    if typed:
        monkeypatch.setattr("sys.stdin", io.StringIO(Path(typed).read_text()))
    ran = carre(*shlex.split(command, comments=True)[1:])
    if saved_as:
        Path(saved_as).write_text(ran.out)


@pytest.mark.downloads
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, carre, capsys, provider, monkeypatch):
    for redirect in ["OPENAI_BASE_URL", "GROQ_API_BASE"]:
        monkeypatch.setenv(redirect, provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    provider.says(lambda _: stand_in(provider.requests[-1]))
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
                    run_command(line, carre, monkeypatch)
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
