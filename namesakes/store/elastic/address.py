"""Where an index is, kept apart from the secrets that open it."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from namesakes.errors import BadRequest

USER = "NAMESAKES_ELASTIC_USER"
PASSWORD = "NAMESAKES_ELASTIC_PASSWORD"
API_KEY = "NAMESAKES_ELASTIC_API_KEY"
CA_FILE = "NAMESAKES_ELASTIC_CA_FILE"

# The servers' own rule. It also rules out patterns and lists, which reach other indices.
_NAME = re.compile(r'(?![-_+]|\.\.?$)[^\\/*?"<>|\s,#:]+')
_LONGEST_NAME = 255  # bytes
_FORM = (
    "an index's address has the form http(s)://host:port/name; "
    f"give a password that holds / ? or # in {PASSWORD}"
)


@dataclass(frozen=True)
class Address:
    server: str  # with any path that a proxy puts before the index
    name: str
    authorization: str = field(default="", repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        """No message quotes `url`: in a malformed one, any part may be the password."""
        try:
            parts = urlsplit(url)
            _ = parts.port
        except ValueError:
            raise BadRequest(_FORM) from None
        prefix, _slash, name = parts.path.rstrip("/").rpartition("/")
        malformed = parts.query or parts.fragment or "@" in parts.path
        if malformed or parts.scheme not in ("http", "https") or not (parts.hostname and name):
            raise BadRequest(_FORM)
        name = unquote(name)
        if not _NAME.fullmatch(name) or name != name.lower() or len(name.encode()) > _LONGEST_NAME:
            raise BadRequest(
                f"an index's name is in lower case, has at most {_LONGEST_NAME} bytes, does not "
                'start with - _ or +, and holds no space and none of \\ / * ? " < > | , # :'
            )
        server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{prefix}"
        return cls(server, name, *_credentials(parts.username, parts.password))

    @property
    def path(self) -> str:
        return "/" + quote(self.name, safe="")

    def __str__(self) -> str:
        return self.server + self.path


def set_access(basic_auth: str = "", api_key: str = "", ca_file: str = "") -> None:
    """For this process, over what its environment said."""
    if basic_auth:
        os.environ[USER], _, password = basic_auth.partition(":")
        os.environ[PASSWORD] = password or os.environ.get(PASSWORD, "")
    if basic_auth or api_key:
        os.environ[API_KEY] = api_key
    if ca_file:
        os.environ[CA_FILE] = ca_file


def _credentials(user: str | None, password: str | None) -> tuple[str, tuple[str, ...]]:
    """The header and its secrets. The URL's come first, so that two servers can have their own."""
    key = os.environ.get(API_KEY, "").strip()
    if key and not user:
        token = b64encode(key.encode()).decode() if ":" in key else key
        if not re.fullmatch(r"[!-~]+", token):
            raise BadRequest("the API key must be the encoded one, or ID:KEY")
        return f"ApiKey {token}", (token, key)
    user = unquote(user) if user else os.environ.get(USER, "")
    password = unquote(password) if password else os.environ.get(PASSWORD, "")
    if not user:
        return "", ()
    token = b64encode(os.fsencode(f"{user}:{password}")).decode()
    return f"Basic {token}", (token, password) if password else (token,)
