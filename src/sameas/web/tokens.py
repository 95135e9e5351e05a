"""The file of a team's tokens. It holds their hashes, and never a token."""

import secrets
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
import tomlkit
from msgspec import Meta, Struct

from sameas.core.errors import SameasError
from sameas.export.files import explaining_failure, scratch_in, set_permissions
from sameas.web.users import User, token_digest


class _Grant(Struct, forbid_unknown_fields=True):
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    write: bool = False
    stores: tuple[str, ...] = ()


class TokenFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._known: tuple[bytes | None, dict[str, User]] = None, {}

    def users(self) -> dict[str, User]:
        """By the digest of their token, as the file stands now."""
        try:
            data = self.path.read_bytes()
        except OSError as error:
            raise SameasError(
                f"Cannot read the tokens in {self.path}: {error.strerror}. "
                f"To start the file, run `sameas tokens add NAME --tokens {self.path}`."
            ) from error
        if data != self._known[0]:
            self._known = data, self._parsed(data)
        return self._known[1]

    def add(self, name: str, *, write: bool = False, stores: Iterable[str] = ()) -> str:
        """Make a token. This is the only time that it is known here."""
        if name != name.strip() or not name.isprintable() or not 0 < len(name) <= 100:
            raise SameasError(f"{name!r} cannot sign a verdict. Give a short name, such as ida.")
        document = self._document() if self.path.exists() else tomlkit.document()
        if name in document:
            raise SameasError(
                f"{name} has a token. To replace it, first run `sameas tokens revoke`."
            )
        token = f"sameas_{secrets.token_hex(24)}"
        document[name] = {"sha256": token_digest(token), "write": write, "stores": list(stores)}
        self._save(document)
        return token

    def revoke(self, name: str) -> None:
        if name not in (document := self._document()):
            raise SameasError(f"{name} has no token. `sameas tokens list` shows who has one.")
        del document[name]
        self._save(document)

    def _parsed(self, data: bytes) -> dict[str, User]:
        try:
            grants = msgspec.convert(tomllib.loads(data.decode("utf-8-sig")), dict[str, _Grant])
        except (ValueError, msgspec.ValidationError):
            # The cause is not quoted, since a token may have been pasted into the file.
            raise SameasError(
                f"{self.path} is not a file of tokens. Each TOML table is a user's name, with "
                "`sha256`, `write` and `stores`. Mend it, or name a new file with --tokens."
            ) from None
        return {each.sha256: User(name, each.write, each.stores) for name, each in grants.items()}

    def _document(self) -> tomlkit.TOMLDocument:
        self.users()  # Refuses any other kind of file.
        return tomlkit.parse(self.path.read_text(encoding="utf-8-sig"))

    def _save(self, document: tomlkit.TOMLDocument) -> None:
        path = self.path.resolve()
        with explaining_failure(path), scratch_in(path.parent) as scratch:
            draft = scratch / path.name
            draft.write_text(document.as_string(), encoding="utf-8")
            set_permissions(draft, path)
            draft.replace(path)
