"""Lets through only what the studio's own page asks, and tells the browser to run nothing but that page."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from rulesdsl.messages import NOTHING, Message, speaking
from rulesdsl.service.calls import refusal_data

MOST_BYTES = 8 * 2**20
"""Of a request: room for a rule file of the largest size and its unsaved parents."""

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PASTE = Message("Paste the whole address that `rulesdsl studio` printed, with what follows the `#`, into this tab.")


def refusal(status: int, cause: Message, fix: Message = NOTHING) -> JSONResponse:
    return JSONResponse(refusal_data(cause, fix), status)


class Guard:
    """Host stops a site whose name points here, Origin any other site, and the token other users of this computer."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app = app
        self.hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # CodeMirror adds a style element of its own, which needs this nonce.
        nonce = scope["nonce"] = secrets.token_urlsafe(16)

        async def send_guarded(event: Event) -> None:
            if event["type"] == "http.response.start":
                policy = _POLICY.format(nonce=nonce)
                MutableHeaders(scope=event).update({**_HEADERS, "Content-Security-Policy": policy})
            await send(event)

        with speaking(Headers(scope=scope).get("accept-language")):
            await (self._refusal(scope) or self.app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host"), headers.get("origin")
        if host not in self.hosts or origin not in (None, f"http://{host}"):
            hint = Message("Open the address that it printed.")
            return refusal(403, Message("The studio answers only its own page."), hint)
        if scope["method"] in ("GET", "HEAD"):
            return None
        if not secrets.compare_digest(headers.get("x-studio-token", "").encode(), self.token.encode()):
            cause = Message("This address is incomplete, or comes from an earlier run of the studio.")
            return refusal(401, cause, _PASTE)
        # Without a declared length, a body could be of any size.
        if "transfer-encoding" in headers or int(headers.get("content-length", "0")) > MOST_BYTES:
            hint = Message("A rule file holds 1 MiB at most.")
            return refusal(413, Message("This is more text than the studio takes at once."), hint)
        return None
