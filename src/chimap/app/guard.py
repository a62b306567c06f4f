"""Who may speak to the app: only a page of its own, on this computer, that has the launch token."""

import secrets
from hmac import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
UPLOAD_MEGABYTES = 1000
TOO_LARGE = f"The limit for dropped files is {UPLOAD_MEGABYTES:,} MB. Open larger ones with: chimap open FILE"
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}


class Guard:
    """The token is in each request's address. A cookie would be sent to every other port of the computer too.

    The `ticket` is exchanged for it once. It goes on the browser's command line, which other users can read.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._hosts = app, {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
        self.token, self.ticket = secrets.token_urlsafe(32), secrets.token_urlsafe(32)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._answer(HTTPConnection(scope)) or self._app)(scope, receive, send_privately)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """The answer to a request that is not let through."""
        headers, given = request.headers, request.query_params.get("token", "").encode(errors="replace")
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("chimap answers only its own page.", 403)
        if compare_digest(given, self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(32)
            return RedirectResponse(f"/?token={self.token}", 303)
        if not compare_digest(given, self.token.encode()):
            return PlainTextResponse("Use the whole address that chimap open printed. It is new at each start.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("State the length of what is sent.", 411)
        if int(headers.get("content-length", 0)) > UPLOAD_MEGABYTES * 10**6:
            return PlainTextResponse(TOO_LARGE, 413)
        return None
