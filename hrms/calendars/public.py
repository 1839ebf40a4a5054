"""Public holidays by country and region."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache

import holidays

from hrms.errors import RecordError


@lru_cache(maxsize=4096)
def public_holidays(code: str, year: int) -> Mapping[date, str]:
    """`code` is a country, such as DE, or a country and region, such as GB-ENG."""
    country, _, region = code.partition("-")
    try:
        return dict(holidays.country_holidays(country, subdiv=region or None, years=year, language="en_US"))
    except NotImplementedError:
        raise RecordError(f"The public calendar {code} no longer exists. Correct it in the policy.") from None


def check_calendar_code(code: str) -> str:
    country, _, region = code.upper().partition("-")
    try:
        regions = holidays.country_holidays(country).subdivisions
    except (NotImplementedError, AttributeError, TypeError):
        raise ValueError(f"no public calendar for {code!r}; write a code such as DE or GB-ENG") from None
    if not region:
        return country
    for known in regions:
        if known.upper() == region:
            return f"{country}-{known}"
    raise ValueError(f"{country} has no region {region!r}; it has {', '.join(regions) or 'none'}")
