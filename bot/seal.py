"""Sealing a die: encrypted under a key outside the database, with a public fingerprint."""

import hashlib
import hmac
import os
import secrets
import tempfile
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from bot.disk import flush_folder
from bot.settings import CannotStart, Settings

KEY_FILE = "seal.key"
SHORTEST_KEY = 16
_NONCE = 12
_SALT = 16


class Seal:
    def __init__(self, key: str) -> None:
        self._cipher = AESGCM(_derive(key, "dice"))
        # Tells one key from another without giving either away.
        self.mark = _derive(key, "mark").hex()

    def seal(self, die: int) -> tuple[str, str]:
        nonce, salt = secrets.token_bytes(_NONCE), secrets.token_bytes(_SALT)
        # One byte for any die, so that the length doesn't tell 9 from 10.
        sealed = nonce + self._cipher.encrypt(nonce, bytes([die]) + salt, None)
        return b64encode(sealed).decode(), _fingerprint(_proof(die, salt))

    def open(self, sealed: str) -> tuple[int, str] | None:
        """Return the die and its proof, or None if this is another key's or is damaged."""
        try:
            raw = b64decode(sealed)
            plain = self._cipher.decrypt(raw[:_NONCE], raw[_NONCE:], None)
        except (InvalidTag, ValueError):
            return None
        return plain[0], _proof(plain[0], plain[1:])

    def opens_to(self, sealed: str, fingerprint: str) -> bool:
        opened = self.open(sealed)
        return opened is not None and _fingerprint(opened[1]) == fingerprint


def _fingerprint(proof: str) -> str:
    return hashlib.sha256(proof.encode()).hexdigest()


def _proof(die: int, salt: bytes) -> str:
    return f"{die}:{salt.hex()}"


def _derive(key: str, purpose: str) -> bytes:
    return hmac.digest(key.encode(), purpose.encode(), "sha256")


def find_key(settings: Settings, *, needed: bool = False) -> str | None:
    """Return the key, if there is one. It is `needed` if no new key could take its place."""
    file = settings.deathcup_data_dir / KEY_FILE
    if settings.deathcup_seal_key:
        key, source = settings.deathcup_seal_key.get_secret_value().strip(), "DEATHCUP_SEAL_KEY"
        anew = f"set it to {SHORTEST_KEY} random characters or more"
    elif os.path.lexists(file):
        key, source, anew = _read(file), str(file), "delete that file"
    else:
        return None
    if len(key) >= SHORTEST_KEY:
        return key
    fault = f"The seal key in {source} is {'too short' if key else 'empty'}"
    if needed:
        raise CannotStart(
            f"{fault}, and dice are sealed. Restore it from your copy. If it is lost, {anew} and "
            "start once with DEATHCUP_ABANDON_LOST_CUPS=1 (see docs/hosting.md)."
        )
    raise CannotStart(f"{fault}. Restore it, or {anew} to start with a new key.")


def _read(file: Path) -> str:
    try:
        return file.read_text(errors="replace").strip()
    except OSError as error:
        raise CannotStart(
            f"The seal key in {file} can't be read ({error.strerror}). "
            "Make it a file that the bot's user may read."
        ) from None


def make_key(folder: Path) -> str:
    """Write a new key file, mode 0600. If another process gets there first, its key stands."""
    file = folder / KEY_FILE
    with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
        draft.write(secrets.token_urlsafe(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, file)
    # Or a power cut could take the key's name and leave the dice sealed under it.
    flush_folder(folder)
    return file.read_text().strip()
