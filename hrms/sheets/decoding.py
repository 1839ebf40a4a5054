"""From a text file's bytes to its text, however it was saved."""

import codecs
from contextlib import suppress
from itertools import pairwise

from hrms.errors import RecordError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, which it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WESTERN = "cp1252"
_OLDER_ENCODINGS = [_WESTERN, "mac_roman", "cp1250", "cp1251", "cp850", "cp932", "gb18030"]
_SAMPLE_LINES = 200
_SAMPLE_LINE_BYTES = 2000
_TYPOGRAPHY = "’“”–—…\xa0"


def decode(data: bytes) -> tuple[str, str | None]:
    """The text and, where the encoding had to be inferred, a note that says so."""
    encoding = _unicode_form(data)
    inferred = None if encoding else _older_encoding(data)
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding or inferred or _WESTERN).replace("\ufeff", "").rstrip("\x1a")
        if "\0" not in text:
            return text, inferred and f"The file is not UTF-8 and was read as {inferred}: check any accents."
    raise RecordError("This is not text in an encoding that hrdesk knows. Save it again as UTF-8.")


def _unicode_form(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        return None
    return "utf-8"


def _older_encoding(data: bytes) -> str:
    """A few accented names fit many encodings equally well, and then the commonest wins."""
    from charset_normalizer import from_bytes

    telling = [line[:_SAMPLE_LINE_BYTES] for line in data.splitlines() if not line.isascii()][:_SAMPLE_LINES]
    doubts = {
        name: (sum(map(_is_garbled, pairwise(str(match)))), match.chaos, _OLDER_ENCODINGS.index(name))
        for match in from_bytes(b"\n".join(telling), cp_isolation=_OLDER_ENCODINGS)
        for name in match.could_be_from_charset
    }
    return min(doubts, key=doubts.__getitem__, default=_WESTERN)


def _is_garbled(pair: tuple[str, str]) -> bool:
    """As in JosŽ or Wa³êsa. The library weighs whole texts, and overlooks this in a list of names."""
    first, second = pair
    if first.islower() and second.isupper() and not second.isascii():
        return True
    symbols = [sign for sign in pair if not (sign.isascii() or sign.isalpha() or sign in _TYPOGRAPHY)]
    return bool(symbols) and any(map(str.isalpha, pair))
