"""Posts a notice to the webhook. Its URL is a secret, so no error's own words are passed on."""

import os
from dataclasses import dataclass
from typing import Literal

import msgspec

TIMEOUT_SECONDS = 10


@dataclass(frozen=True, kw_only=True)
class Notice:
    event: Literal["build_failed", "undeclared_drift"]
    project: str
    snapshot_id: str | None
    messages: list[str]
    text: str
    """All of it in a few lines, under the key that chat services show."""


def post(notice: Notice, variable: str) -> str | None:
    """Returns why the notice was not delivered, or None if it was."""
    from urllib import error, request

    url = os.environ.get(variable, "").strip()
    if not url:
        return f"the variable {variable} is not set"
    if not url.lower().startswith(("http://", "https://")):
        return f"the variable {variable} holds no http or https URL"

    # No redirect is followed: it would turn the POST into a GET, and pass for a delivery.
    opener = request.OpenerDirector()
    for handler in (request.ProxyHandler(), request.HTTPHandler(), request.HTTPSHandler()):
        opener.add_handler(handler)
    headers = {"Content-Type": "application/json", "User-Agent": "scorelake"}
    try:
        message = request.Request(url, msgspec.json.encode(notice), headers)
        with opener.open(message, timeout=TIMEOUT_SECONDS) as response:
            status = response.status
    except Exception as failure:
        cause = failure.reason if isinstance(failure, error.URLError) else failure
        return f"the address in {variable} was not reached ({type(cause).__name__})"
    return None if 200 <= status < 300 else f"the address in {variable} answered {status}"
