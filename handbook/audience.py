"""Who may be shown a document, and from when."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Role = Literal["manager", "hr", "admin"]


@dataclass(frozen=True)
class Asker:
    """With nothing but a date, someone who sees only what everyone does."""

    today: date
    location: str | None = None
    group: str | None = None
    roles: frozenset[Role] = frozenset()


def _names(written: object) -> object:
    """A list, or text with commas."""
    names = written.split(",") if isinstance(written, str) else written
    return [str(name).strip().casefold() for name in names] if isinstance(names, list) else names


def _roles(written: object) -> object:
    names = _names(written)
    return [name.removesuffix("s") for name in names] if isinstance(names, list) else names


_Names = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], BeforeValidator(_names)]
_Roles = Annotated[tuple[Role, ...], BeforeValidator(_roles)]


class Limit(BaseModel):
    """Each key that is given must fit. An empty list fits nobody."""

    model_config = ConfigDict(frozen=True)

    locations: _Names | None = Field(default=None, validation_alias=AliasChoices("locations", "location"))
    groups: _Names | None = Field(default=None, validation_alias=AliasChoices("groups", "group"))
    roles: _Roles | None = Field(default=None, validation_alias=AliasChoices("roles", "role"))
    effective: date | None = Field(default=None, validation_alias=AliasChoices("effective", "effective_date"))
    expires: date | None = None

    @model_validator(mode="after")
    def _dates_are_possible(self) -> Self:
        if (self.effective or date.min) > (self.expires or date.max):
            raise ValueError("it expires before it is effective")
        return self

    def admits(self, asker: Asker) -> bool:
        return (
            (self.locations is None or (asker.location or "").casefold() in self.locations)
            and (self.groups is None or (asker.group or "").casefold() in self.groups)
            and (self.roles is None or not asker.roles.isdisjoint(self.roles))
            and (self.effective or date.min) <= asker.today <= (self.expires or date.max)
        )

    def __str__(self) -> str:
        values = self.model_dump(exclude_none=True).items()
        return "; ".join(f"{key}: {', '.join(one) if isinstance(one, tuple) else one}" for key, one in values)


class Placement(BaseModel):
    """What a source says about one of its documents, apart from the text."""

    model_config = ConfigDict(frozen=True)

    limits: tuple[Limit, ...] = ()  # all of them must admit the asker, so a page can't widen its folder's
    link: str | None = None
    by_rules: bool = False  # whether the rules file gave any of the limits
