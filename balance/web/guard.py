"""Only the page itself may drive the server: no other site, and no other user of the machine."""

import secrets
from http.client import HTTP_PORT

from flask import Flask, Response, abort, request

_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}
OLD_ADDRESS = (
    "This address is from an earlier start. Open the one that balance serve has printed, "
    "and your work will be there."
)
_OWN_NAMES = ("127.0.0.1", "localhost")
_PUBLIC = ("static", "library")  # the page's code, which is the same for all


def guard(app: Flask, token: str, port: int) -> None:
    """Make the app refuse other hosts, other origins and requests without the token.

    The token travels in no cookie, since other servers on this machine would get that too.
    """
    hosts = {f"{name}:{port}" for name in _OWN_NAMES}
    if port == HTTP_PORT:  # browsers leave this one out of an address
        hosts.update(_OWN_NAMES)

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "Only the page itself may ask this server.")
        given = request.headers.get("X-Token", "")
        if request.method == "GET":  # an address that is opened has no headers of its own
            given = given or request.args.get("token", "")
        if request.endpoint not in _PUBLIC and not secrets.compare_digest(
            given.encode(), token.encode()
        ):
            abort(403, OLD_ADDRESS)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint not in _PUBLIC:
            response.headers["Cache-Control"] = "no-store"
        return response
