"""Who may use the server."""

import base64
import secrets
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from rlvr_envs.client import TOKEN_VARIABLE
from rlvr_envs.server.settings import Refusal, is_loopback


def require_access(headers: Mapping[str, str], token: str | None) -> None:
    if token:
        if not secrets.compare_digest(_offered(headers.get("authorization", "")), token.encode()):
            raise Refusal(401, f"send the server's {TOKEN_VARIABLE} as a bearer token, or as the URL's password")
        return
    # A web page can make its visitor's browser call loopback, and specs can run code.
    host, origin = headers.get("host", "localhost"), headers.get("origin")
    if not _is_local(host) or (origin and origin.partition("://")[2] != host):
        raise Refusal(
            403, f"a request under another name, or from another web page, needs a server with {TOKEN_VARIABLE}"
        )


def _offered(header: str) -> bytes:
    """OpenEnv, OpenRLHF and slime cannot set a header, but their clients send a URL's password."""
    scheme, _, value = header.strip().partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return base64.b64decode(value).partition(b":")[2]
    return value.strip().encode(errors="replace") if scheme.lower() == "bearer" else b""


def _is_local(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
