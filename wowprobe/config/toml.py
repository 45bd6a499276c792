"""Hand-written TOML into typed dataclasses. Every file that users type is read through here."""

import re
import tomllib
import unicodedata
from datetime import date, time
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from wowprobe.errors import InputError, suggestion
from wowprobe.files import StrPath, read_text

T = TypeVar("T")

MAX_FILE_BYTES = 8 * 2**20
_DEEP_KEY = re.compile(r"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+\.){64}""")
"""tomllib needs memory by the square of a dotted key's length."""


def read_toml(path: StrPath) -> dict[str, Any]:
    text = read_text(path, limit=MAX_FILE_BYTES)
    try:
        if _DEEP_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_hint(text, str(error))}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None


def _hint(text: str, error: str) -> str:
    """For mistakes that are hard to see. The line itself is not shown: it may hold a password."""
    if re.search(r"Unescaped|Invalid hex|Unicode scalar", error):
        return " Put a Windows path in single quotes: 'C:\\Games\\WoW'."
    if place := re.search(r"line (\d+), column (\d+)", error):
        found = text.replace("\r\n", "\n").split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if found == "\r":
            return " Save it with Windows or Unix line ends."
        if found > "~" and unicodedata.category(found) in ("Zs", "Cf", "Pi", "Pf", "Pd"):
            return f" There is a {unicodedata.name(found).lower()} there. Type it again, plainly."
    return ""


def convert(data: Any, model: type[T], where: StrPath) -> T:
    """`data` as a `model`. Keys and fixed words may have any letter case, and `-` for `_`."""
    try:
        return msgspec.convert(_tidy(data, inspect.type_info(model), ""), model, strict=False)
    except (msgspec.ValidationError, InputError) as error:
        message = str(error).replace(" - at `$.", " for `").replace(" | null", "")
        sentence = message if message.endswith("?") else f"{message.rstrip('.')}."
        raise InputError(f"{where}: {sentence}") from None
    except UnicodeEncodeError:  # JSON's escapes and a process's arguments can hold half a character
        raise InputError(f"{where}: a value has characters that are not valid text.") from None


def _word(text: str) -> str:
    return re.sub(r"[-_ ]", "_", text.strip().lower())


def _tidy(value: Any, kind: inspect.Type, path: str) -> Any:
    """Spell keys and fixed words as the model does, and name those that it lacks."""
    match kind, value:
        case _, int() | float() | date() | time() if _is_text(kind):
            # 0x10 and 1_6 are both 16 by now, so what was typed is lost. It may be a password, too.
            raise InputError(f"`{path}` is text, so put its value in quotes")
        case inspect.UnionType(types=options), _:
            for option in options:
                if not isinstance(option, inspect.StrType):
                    value = _tidy(value, option, path)
        case inspect.DataclassType(fields=fields), dict():
            return _tidy_table(value, {field.name: field.type for field in fields}, path)
        case inspect.CollectionType(item_type=item), list():
            return [_tidy(entry, item, f"{path}[{i}]") for i, entry in enumerate(value)]
        case inspect.LiteralType(values=words), str():
            spellings = {_word(str(word)): word for word in words}
            if _word(value) not in spellings:
                hint = suggestion(value, map(str, words))
                raise InputError(f"`{path}` cannot be {value!r}. {hint}")
            return spellings[_word(value)]
    return value


def _is_text(kind: inspect.Type) -> bool:
    options = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    return {type(option) for option in options} - {inspect.NoneType} == {inspect.StrType}


def _tidy_table(table: dict[str, Any], fields: dict[str, inspect.Type], path: str) -> Any:
    inside = f" in `{path}`" if path else ""
    spellings = {name.rstrip("_"): name for name in fields}  # `class` is a keyword in Python
    tidy = {}
    for key, value in table.items():
        name = spellings.get(_word(key))
        if name is None:
            raise InputError(f"unknown key {key!r}{inside}. {suggestion(_word(key), spellings)}")
        if name in tidy:
            raise InputError(f"the key {name!r} is given twice{inside}.")
        tidy[name] = _tidy(value, fields[name], f"{path}.{name}".lstrip("."))
    return tidy
