"""Refuses oversized requests and those of other sites, and has browsers load nothing foreign."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 131_072
LOOPBACK = ("127.0.0.1", "localhost", "::1")

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """ASGI middleware that checks Host, Origin and size before a body is read."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {*LOOPBACK, *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass the request on, or refuse it."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name, source = urlsplit(f"//{host}").hostname, origin and urlsplit(origin).netloc
        except ValueError:
            return 400, "The Host or Origin header is malformed."
        if name not in self._hosts:
            return 400, "This host name is not served. Start carre with --allow-host for it."
        if origin and source != host:
            return 403, "Requests from other sites are refused."
        # The server holds a body to its declared length, so a declared one is all that is needed.
        if "transfer-encoding" in headers:
            return 411, f"Send a Content-Length, of at most {LARGEST_BODY:,} bytes."
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return 413, f"A request may hold at most {LARGEST_BODY:,} bytes."
        return None
