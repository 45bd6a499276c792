"""The control API's token: the one that is set, or one in a file that only the user can read."""

import os
import secrets
import stat
import sys
from pathlib import Path

import platformdirs

from wowprobe.config.settings import Settings
from wowprobe.errors import InputError
from wowprobe.files import read_text
from wowprobe.log import log

_MAX_BYTES = 1024


def token_path(settings: Settings) -> Path:
    return Path(settings.token_file or platformdirs.user_state_path("wowprobe") / "token")


def find_token(settings: Settings, *, create: bool = False) -> str:
    path = token_path(settings)
    token = (settings.token or _stored(path, create)).strip()
    if not (token and token.isascii() and token.isprintable()):
        where = "WOWPROBE_TOKEN" if settings.token else path
        raise InputError(f"The token in {where} has to be one line of ASCII.")
    return token


def _stored(path: Path, create: bool) -> str:
    try:
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                file.write(secrets.token_urlsafe(32) + "\n")
        if sys.platform == "win32":  # a file takes its folder's rights, and a profile is private
            if create and not path.resolve().is_relative_to(Path.home().resolve()):
                text = "Other users may be able to read the token. Keep it in your user profile."
                log.warning(text, file=str(path))
        elif path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise InputError(f"Other users can reach {path}. Delete it, or `chmod 600` it.")
    except OSError as error:
        raise InputError(
            f"Cannot use the token file {path}: {error.strerror}."
            " Set WOWPROBE_TOKEN or --token-file."
        ) from None
    return read_text(path, limit=_MAX_BYTES)
