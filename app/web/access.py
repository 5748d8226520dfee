"""Who is asking. Each browser tab keeps the name that it signed in with."""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from ...agent import ModelRewriter
from ...agent.assist.graph import Agent
from ...engine.desk import Calling, Desk, Journal, Seat
from ...engine.ledger import Staff
from .schemas import SignIn

SHARED_NAME = "desk"

_LATEST = "carre_token"
_NAME_HEADER = "X-Carre-Staff"


@dataclass(frozen=True)
class Service:
    """What the routes share. It holds no state of its own, so any server can answer anyone."""

    desk: Desk
    agent: Agent
    rewriter: ModelRewriter | None
    staff: Staff
    token: str
    keeps_text: bool = False

    def identify(self, token: str) -> str | None:
        """Give the name that a token stands for."""
        if secrets.compare_digest(token.encode(), self.token.encode()):
            return SHARED_NAME
        return self.staff.identify(token) if token else None


@dataclass(frozen=True)
class User:
    """A member of staff who has shown a valid token."""

    service: Service
    name: str

    @property
    def desk(self) -> Desk:
        """The desk that they work at."""
        return self.service.desk

    @property
    def calling(self) -> Calling:
        """What they can do to a call."""
        return Calling(self.desk, self.name)

    def seat(self, conversation: str, on_screen: list[str] | None = None) -> Seat:
        """Give one of their calls."""
        return Seat(self.desk, self.name, conversation, on_screen)

    def journal(self, conversation: str) -> Journal | None:
        """Give the turns of one of their calls, if this server keeps any."""
        return Journal(self.desk, self.name, conversation) if self.service.keeps_text else None


def _user(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> User:
    service: Service = request.app.state.service
    token = bearer.credentials if bearer else request.cookies.get(_cookie_for(request), "")
    if not (name := service.identify(token)):
        detail = "Sign in, or send a valid token as `Authorization: Bearer`."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return User(service, name)


SignedIn = Annotated[User, Depends(_user)]
router = APIRouter(include_in_schema=False)


@router.post("/sign-in")
def sign_in(request: Request, response: Response, given: SignIn) -> dict[str, str]:
    """Keep a valid token in cookies."""
    if not (name := remember(request, response, given.token.strip())):
        raise HTTPException(401, "That token is wrong, or has been revoked.")
    return {"staff": name}


@router.post("/sign-out")
def sign_out(request: Request, response: Response) -> dict[str, str]:
    """Forget the token of the tab that asks."""
    token = request.cookies.get(_cookie_for(request))
    for cookie in [name for name, value in request.cookies.items() if value == token]:
        response.delete_cookie(cookie, path=None)  # pyright: ignore[reportArgumentType]
    return {}


def remember(request: Request, response: Response, token: str) -> str | None:
    """Put a valid token in its owner's cookie and the one for new tabs, and give the name."""
    if name := request.app.state.service.identify(token):
        schemes = (request.url.scheme, request.headers.get("x-forwarded-proto"))
        for cookie in (_LATEST, _own_cookie(name)):
            # With no path, a browser keeps a cookie to the prefix that a proxy serves carre under.
            options = {"httponly": True, "secure": "https" in schemes, "path": None}
            response.set_cookie(cookie, token, samesite="strict", **options)
    return name


def _cookie_for(request: Request) -> str:
    name = request.headers.get(_NAME_HEADER)
    return _own_cookie(unquote(name)) if name else _LATEST


def _own_cookie(name: str) -> str:
    return f"{_LATEST}_{sha256(name.encode()).hexdigest()[:12]}"
