"""Bytes to text, in the encodings that editors and Windows save."""

import codecs
import re

from charset_normalizer import from_bytes

from handbook.errors import UnreadableFile

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_MOST_ACCENTED_SHARE = 0.15  # of the bytes of a text in a Western European language
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_MOST_CONTROL_SHARE = 0.01


def decode(data: bytes, declared: str | None = None) -> str:
    """The text with Unix line ends. `declared` is an encoding that the file claims, perhaps wrongly."""
    text = _decoded(data, declared)
    if text is None or len(_CONTROL.findall(text)) > _MOST_CONTROL_SHARE * len(text):
        raise UnreadableFile("it is not text in any usual encoding; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes, declared: str | None) -> str | None:
    for encoding in _likely_encodings(data, declared):
        try:
            return data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    guess = from_bytes(data).best()
    return None if guess is None else str(guess)


def _likely_encodings(data: bytes, declared: str | None) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)]:
        return marked
    if data.count(0) > len(data) / 4:
        return ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    encodings = ["utf-8"]
    if declared:  # as in a browser, Latin-1 means Windows-1252
        encodings.append("cp1252" if declared in ("iso-8859-1", "latin1") else declared)
    # A detector mistakes a few accents in English for Baltic or Central European text.
    if sum(byte > 127 for byte in data) <= _MOST_ACCENTED_SHARE * len(data):
        encodings.append("cp1252")
    return encodings
