"""Puts the API and the console together."""

import logging
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from ...agent import ModelClient, ModelRewriter
from ...agent.assist.graph import PATIENCE, agent_over
from ...catalog import CarreError
from ...engine.desk import ConflictError
from ...engine.ledger import LedgerError, Staff
from ...engine.tables import UnknownCustomerError
from ...prompts import Prompt
from ...tools import RetentionToolkit
from ..mcp_server import create_server
from . import access, call_routes, routes
from .guard import Guard

_LOG = logging.getLogger("carre")
_STATIC = Path(__file__).with_name("static")


def create_app(
    toolkit: RetentionToolkit,
    token: str,
    *,
    client: ModelClient | None = None,
    verifier: ModelClient | None = None,
    patience: float = PATIENCE,
    prompt: str | Prompt = "assist",
    verify_prompt: str | Prompt = "verify",
    keep_text: bool = False,
    hosts: Collection[str] = (),
    staff: Staff | None = None,
) -> FastAPI:
    """Build the ASGI app.

    Args:
        toolkit: With a table of customers and a ledger.
        token: The shared token. Tokens of single members of staff are in the ledger's database.
        client: A model for the wording and the chat.
        verifier: The model that judges its words. By default, itself.
        patience: The seconds that a turn of the chat may wait for them.
        prompt: The assistant's.
        verify_prompt: The verifier's.
        keep_text: Keeps what staff type, so that a turn which went wrong can become a case.
        hosts: Host names to answer to, besides loopback.
        staff: Who has a token, if that is kept in another ledger.
    """
    if toolkit.ledger is None or not token:
        raise CarreError("The server needs a ledger and a token.")
    verifying = {"verifier": verifier, "verify_prompt": verify_prompt}
    rewriter = client and ModelRewriter(toolkit.advisor, client, **verifying)
    staff = staff or Staff(toolkit.ledger)
    agent = agent_over(toolkit, client, prompt=prompt, patience=patience, **verifying)
    service = access.Service(toolkit.desk, agent, rewriter, staff, token, keep_text)
    mcp = create_server(toolkit, identify=service.identify).http_app(
        "/mcp", json_response=True, stateless_http=True
    )
    # The interactive docs are off, since they would load scripts from another site.
    app = FastAPI(
        title="carre",
        version=version("carre"),
        docs_url=None,
        redoc_url=None,
        lifespan=mcp.lifespan,
    )
    app.state.service = service
    app.add_route("/mcp", mcp, include_in_schema=False)  # pyright: ignore[reportArgumentType]
    app.add_middleware(Guard, hosts=hosts)
    for module in (access, routes, call_routes):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=_STATIC))
    for kind in (CarreError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)

    @app.get("/", include_in_schema=False)
    def console(request: Request, token: str | None = None) -> Response:
        if token is None:
            return FileResponse(_STATIC / "index.html")
        # The token moves into a cookie, and out of the address bar.
        response = RedirectResponse("./#/signed-in", 303)
        if not access.remember(request, response, token):
            return RedirectResponse("./#/wrong-token", 303)
        return response

    return app


def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
        return JSONResponse({"detail": ascii("; ".join(faults))[1:-1]}, 422)
    if isinstance(error, LedgerError):
        _LOG.error("%s", error)
        return JSONResponse({"detail": error.for_staff}, 503, {"Retry-After": "1"})
    status = {UnknownCustomerError: 404, ConflictError: 409}.get(type(error), 422)
    return JSONResponse({"detail": str(error)}, status)
