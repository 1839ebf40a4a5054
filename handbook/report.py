"""What an admin is told about the index."""

from dataclasses import dataclass, field

from handbook.audience import Limit


@dataclass(frozen=True)
class Unreadable:
    path: str
    cause: str


@dataclass(frozen=True)
class Report:
    """The outcome of one reindex. Paths are relative to the source; the counts are of the new index."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    unreadable: list[Unreadable]
    documents: int
    passages: int
    limited: dict[str, tuple[Limit, ...]] = field(default_factory=dict)  # those that not everyone is shown
    opened: list[str] = field(default_factory=list)  # those that were limited, and no longer are


@dataclass(frozen=True)
class IndexSummary:
    source: str  # safe to show: without credentials
    documents: int  # uploads and HR's answers included
    passages: int


@dataclass(frozen=True)
class Upload:
    name: str
    passages: int
    limits: tuple[Limit, ...]  # none: everyone can be shown it


@dataclass(frozen=True)
class UploadPreview(Upload):
    headings: list[str]
    replaces: Upload | None
    namesakes: list[str]  # the source's files of that name, which stay and are quoted too
