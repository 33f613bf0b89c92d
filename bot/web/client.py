"""Sending a file to another Podium's API, for `--server`."""

import re
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, Request, build_opener

from pydantic import HttpUrl, ValidationError

from schemas.problems import UnavailableError, UsageError

_PATIENCE_SECONDS = 300


class Response(NamedTuple):
    """What the server said."""

    status: int
    text: str
    is_worded_receipt: bool
    """The text is a receipt in words, and not just any server's plain "OK"."""


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the token elsewhere, and drop the file."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def post(server: str, route: str, token: str, file: Path, query: Mapping[str, object], accept: str) -> Response:
    """Send a file with the parameters that aren't empty, and return the response, whatever its status."""
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError.at("PODIUM_TOKEN", "Set it to your token, and nothing else. /token in Discord gives you one.")
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True, errors="replace")
    address = f"{_base(server)}{route}?{given}"
    headers = {"Authorization": f"Bearer {token}", "Accept": accept, "Content-Type": "application/octet-stream"}
    if file.is_file():  # a pipe has no size
        headers["Content-Length"] = str(file.stat().st_size)
    with file.open("rb") as body:
        try:
            return _exchange(Request(address, body, headers))
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", type(error).__name__)
            advice = "Check the address, and send it again: nothing counts twice."
            raise UnavailableError.at("--server", f"It gave no answer ({cause}). {advice}") from None


def _base(server: str) -> str:
    wrong = UsageError.at("--server", "Give the address of the event's page, such as https://podium.example.org.")
    try:
        url = HttpUrl(server)
    except ValidationError:
        raise wrong from None
    if url.username or url.password or url.query or url.fragment:
        raise wrong
    return str(url).rstrip("/")


def _exchange(request: Request) -> Response:
    try:
        response = build_opener(_NoRedirects).open(request, timeout=_PATIENCE_SECONDS)
    except HTTPError as error:
        response = error
    with response:
        worded = "Podium-Status" in response.headers and response.headers.get_content_type() == "text/plain"
        return Response(response.status, response.read().decode(errors="replace"), worded)
