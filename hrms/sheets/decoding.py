"""From a text file's bytes to its text, however it was saved."""

import codecs
from contextlib import suppress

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

    telling = [line for line in data.splitlines() if not line.isascii()][:_SAMPLE_LINES]
    matches = from_bytes(b"\n".join(telling), cp_isolation=_OLDER_ENCODINGS)
    least_chaos = min((match.chaos for match in matches), default=0)
    fitting = {
        name for match in matches if match.chaos == least_chaos for name in match.could_be_from_charset
    }
    return next((name for name in _OLDER_ENCODINGS if name in fitting), _WESTERN)
