"""What every request passes through. Other sites that the browser has open must get nothing."""

import re
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_REQUEST_BYTES = 256_000

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)


async def guard(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _objection(request) or await handle(request)
    response.headers.update(_HEADERS)
    return response


def _objection(request: Request) -> Response | None:
    headers = request.headers
    # Any port will do, since an SSH tunnel may bring the page to another.
    if not _LOOPBACK.fullmatch(host := headers.get("host", "").lower()):
        return refusal(403, "This server answers only to localhost and 127.0.0.1.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "This server answers only its own page.")
    if "transfer-encoding" in headers:
        return refusal(411, "A request must state its length.")
    if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        return refusal(413, f"That request is over the limit of {MAX_REQUEST_BYTES:,} bytes.")
    return None
