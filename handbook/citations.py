"""Finding the section that a reference such as "Leave > Notice" names."""

import re
from pathlib import PurePosixPath

from handbook.answers import is_answer
from handbook.passages import Passage
from handbook.uploading import UPLOADED

_STEP = re.compile("[>›]")
_NUMBERED = re.compile(r"(\d+(?:\.\d+)*)[.)]? +(.+)")


def is_cited(passage: Passage, reference: str) -> bool:
    """Its steps are among the passage's headings, in order. So a section includes its subsections."""
    if is_answer(passage):
        return False
    file = PurePosixPath(passage.path.removesuffix(UPLOADED))
    headings = iter([{_plain(file.stem), _plain(file.name)}, *map(_names, passage.headings)])
    steps = [_plain(step) for step in _STEP.split(reference)]
    return all(any(step in names for names in headings) for step in steps)


def _names(heading: str) -> set[str]:
    """A numbered heading goes by its number and by its words too, so that renumbering loses no section."""
    numbered = _NUMBERED.fullmatch(heading)
    return {_plain(name) for name in (heading, *(numbered.groups() if numbered else ()))}


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
