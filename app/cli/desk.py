"""`carre chat` and `carre serve`."""

import getpass
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Annotated

import typer

from . import customers as served
from . import models
from .ledger import LedgerUrl, existing_ledger
from .options import OptionalSource, TableOptions, with_options
from .terminal import note, result, working

_SHORTEST_TOKEN = 12

_KeepText = Annotated[
    bool,
    typer.Option(
        "--keep-text", help="Keep what is typed, masked, so that bad turns can become eval cases."
    ),
]


@with_options
def chat(
    advisor_folder: served.OptionalAdvisor = None,
    customers: OptionalSource = None,
    ledger: LedgerUrl = None,
    staff: served.StaffName = None,
    keep_text: _KeepText = False,
    model: models.Model = None,
    prompt: models.AssistPrompt = "assist",
    verifier: models.Verifier = None,
    verify_prompt: models.VerifyPrompt = "verify",
    base_url: models.BaseUrl = None,
    timeout: models.Timeout = 8,
    trace: models.Trace = False,
    *,
    options: TableOptions,
) -> None:
    """Chat with the assistant in the terminal. End with `quit` or Ctrl-D.

    Example: carre chat --advisor advisor --customers customers.csv
    """
    from ...agent.assist.conversation import Conversation
    from ...agent.assist.graph import agent_over
    from ...agent.messages import lines_in
    from ...engine.desk import Journal, word_entry
    from ..views.chat import reply_view

    prompts = models.prompts(
        model, prompt=(prompt, "assist"), verify_prompt=(verify_prompt, "verify")
    )
    connection = models.Connection(base_url, timeout, trace)
    client, judge = connection.maybe(model), connection.verifier(verifier, model)
    with working("Starting"):
        toolkit = served.toolkit(advisor_folder, customers, ledger, options)
        agent = agent_over(toolkit, client, verifier=judge, patience=timeout, **prompts)
    staff = staff or getpass.getuser()
    journal = Journal(toolkit.desk, staff, f"terminal {os.getpid()}") if keep_text else None
    conversation = Conversation(agent, staff, journal=journal)
    note("Give an id and what they said, such as: ID wants to leave")
    try:
        for line in _lines(lambda: bool(conversation.call.pending)):
            with working("Reading") if client else nullcontext():
                answer = conversation.say(line)[-1]
            result(reply_view(lines_in(answer)))
    finally:
        for each in conversation.call.pending:
            note(f"Not recorded: {word_entry(toolkit.desk.playbook, each)}.", "bold yellow")


@with_options
def serve(
    advisor_folder: served.OptionalAdvisor = None,
    customers: OptionalSource = None,
    ledger: LedgerUrl = None,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name to answer to. Repeatable.")
    ] = None,
    keep_text: _KeepText = False,
    model: models.Model = None,
    prompt: models.AssistPrompt = "assist",
    verifier: models.Verifier = None,
    verify_prompt: models.VerifyPrompt = "verify",
    base_url: models.BaseUrl = None,
    timeout: models.Timeout = 8,
    trace: models.Trace = False,
    *,
    options: TableOptions,
) -> None:
    """Serve the web console and its API, and print a link that signs you in.

    Example: carre serve --advisor advisor --customers customers.csv --port 8000
    """
    import uvicorn

    from ...engine.ledger import Staff, new_token
    from ..web import create_app

    given = os.environ.get("CARRE_TOKEN")
    if given and len(given) < _SHORTEST_TOKEN:
        note("CARRE_TOKEN is short enough to guess. Use 12 characters or more.", "yellow")
    token = given or new_token()
    prompts = models.prompts(
        model, prompt=(prompt, "assist"), verify_prompt=(verify_prompt, "verify")
    )
    connection = models.Connection(base_url, timeout, trace)
    client, judge = connection.maybe(model), connection.verifier(verifier, model)
    with working("Starting"):
        toolkit = served.toolkit(advisor_folder, customers, ledger, options)
        # Staff sign in to practise with the tokens that they always use.
        staff = Staff(known) if (known := existing_ledger(ledger)) else None
        hosts = [host, *(allow_host or ())]
        asking = {"client": client, "verifier": judge, "patience": timeout}
        app = create_app(
            toolkit, token, hosts=hosts, staff=staff, keep_text=keep_text, **asking, **prompts
        )
        toolkit.desk.warm_up()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family, backlog=512) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        typer.echo(f"{link}  (sign in with CARRE_TOKEN)" if given else f"{link}?token={token}")
        # No access log, since addresses hold ids and the link holds the token.
        uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])


def _lines(is_pending: Callable[[], bool]) -> Iterator[str]:
    """Give what is typed. A first `quit` with outcomes still waiting gets a reminder."""
    is_reminded = False
    while True:
        if sys.stdin.isatty():
            typer.echo("> ", nl=False, err=True)
        line = sys.stdin.readline()
        if line.strip().lower() not in {"", "quit", "exit"}:
            is_reminded = False
            yield line.strip()
        elif not line or (line.strip() and (is_reminded or not is_pending())):
            return
        elif line.strip():
            is_reminded = True
            note("Some outcomes are waiting. Type confirm or discard, or quit again.", "yellow")
