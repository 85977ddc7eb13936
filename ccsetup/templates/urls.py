"""What the many spellings of a git repository's address have in common."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

_URL = re.compile(
    r"(?P<scheme>[\w+]+)://([^/]*@)?(?P<host>\[[^/\]]*\]|[^/:]*)(:(?P<port>\d*))?(?P<path>/.*)?"
)
_SCP_FORM = re.compile(r"([^/:]*@)?(?P<host>\[[^/\]]*\]|[^/:]+):(?P<path>.*)")
_USUAL_PORTS = {"ssh": "22", "git": "9418", "http": "80", "https": "443"}
_HOSTS_THAT_IGNORE_CASE = ("github.com", "gitlab.com")


class Remote(NamedTuple):
    scheme: str
    port: str
    host: str
    path: str


def folder(location: str) -> Path:
    """The repository that git opens for a path or a file:// URL."""
    if url := _URL.fullmatch(location):
        location = unquote(url["path"] or "")
    path = Path(location).resolve()
    if not path.exists():
        path = Path(f"{path}.git").resolve()
    return path.parent if path.name == ".git" else path


def is_same_remote(location: str, other: str) -> bool:
    first, second = remote(location), remote(other)
    if first is None or second is None:
        return location == other
    # One server has a port for each protocol, so ports tell servers apart only within one.
    if first.scheme == second.scheme and first.port != second.port:
        return False
    return (first.host, first.path) == (second.host, second.path)


def remote(location: str) -> Remote | None:
    if parts := _URL.fullmatch(location):
        scheme, port = parts["scheme"].lower(), parts["port"]
    elif parts := _SCP_FORM.fullmatch(location):
        scheme, port = "ssh", None
    else:
        return None
    host = parts["host"].lower()
    path = unquote(parts["path"] or "").strip("/").removesuffix(".git")
    if host in _HOSTS_THAT_IGNORE_CASE:
        path = path.lower()
    return Remote(scheme, port or _USUAL_PORTS.get(scheme, ""), host, path)
