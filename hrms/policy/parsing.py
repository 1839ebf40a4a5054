"""From a policy file's text to a Policy, or to every mistake in it with its line."""

import difflib
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import yaml
from pydantic import AliasChoices, ValidationError
from pydantic_core import ErrorDetails

from hrms.errors import RecordError
from hrms.policy.coherence import Mistake, Path, mistakes_in
from hrms.policy.schema import Policy
from hrms.policy.values import Section

MOST_CHARACTERS = 200_000
_MOST_VALUES = 20_000  # YAML aliases can multiply a small file


@lru_cache(maxsize=256)
def parse_policy(text: str, *, stored: bool = False) -> Policy:
    if len(text) > MOST_CHARACTERS:
        raise RecordError(f"The policy is longer than the limit of {MOST_CHARACTERS:,} characters.")
    lines: dict[Path, int] = {}
    try:
        root = yaml.compose(_as_typed(text), yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise RecordError("This is not a policy: it has no keys. `hrdesk init` writes one to start from.")
        policy = Policy.model_validate(_plain(root, (), lines), context={"stored": stored})
    except yaml.YAMLError as error:
        raise RecordError(_syntax_error(error)) from None
    except RecursionError:
        raise RecordError("The policy is nested too deeply, or an alias refers to itself.") from None
    except ValidationError as error:
        raise _refusal([(detail["loc"], _explained(detail)) for detail in error.errors()], lines) from None
    if not stored and (mistakes := list(mistakes_in(policy))):
        raise _refusal(mistakes, lines)
    return policy


def _as_typed(text: str) -> str:
    """Text copied from a web page has no-break spaces, which look like indentation but aren't."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _plain(node: yaml.Node, path: Path, lines: dict[Path, int]) -> object:
    """Scalars stay text for pydantic to convert. YAML would make 0.1 a float and Norway's `no` false."""
    lines.setdefault(path, node.start_mark.line + 1)
    if len(lines) > _MOST_VALUES:
        raise RecordError(f"The policy has more than the limit of {_MOST_VALUES:,} values.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*path, index), lines) for index, item in enumerate(node.value)]
    if isinstance(node, yaml.MappingNode):
        return _mapping(node, path, lines)
    if node.tag.endswith(":null"):
        return {} if path[:1] == ("locations",) and len(path) == 2 else None
    return node.value


def _mapping(node: yaml.MappingNode, path: Path, lines: dict[Path, int]) -> dict[str, object]:
    values: dict[str, object] = {}
    for key, value in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in values:
            raise RecordError(f"Line {line}: {name} is already set on line {lines[*path, name]}; keep one.")
        lines[*path, name] = line
        values[name] = _plain(value, (*path, name), lines)
    return values


def _syntax_error(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        cure = "Indent with spaces, not tabs, and put quotes around text that holds a colon."
        return f"Line {error.problem_mark.line + 1}: this is not valid YAML ({error.problem}). {cure}"
    return f"This is not valid YAML: {error}"


def _refusal(mistakes: list[Mistake], lines: dict[Path, int]) -> RecordError:
    return RecordError("\n".join(_placed(path, cure, lines) for path, cure in mistakes))


def _placed(path: Path, cure: str, lines: dict[Path, int]) -> str:
    nearest = next(path[:length] for length in range(len(path), -1, -1) if path[:length] in lines)
    keys = [key for key in path if isinstance(key, str) and key != "[key]"]
    return f"Line {lines[nearest]}: {'.'.join(keys)}: {cure}"


def _keys_of(section: type[Section]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        spellings = field.validation_alias or name
        yield from map(str, spellings.choices if isinstance(spellings, AliasChoices) else [spellings])
    for subsection in section.__subclasses__():
        yield from _keys_of(subsection)


def _explained(detail: ErrorDetails) -> str:
    match detail["type"]:
        case "missing":
            return "this key is needed; add it"
        case "extra_forbidden":
            known = list(_keys_of(Section))
            close = difflib.get_close_matches(key := str(detail["loc"][-1]), known, n=1)
            if key in known:
                return "this key belongs in another section, or says the same as one beside it; check both"
            return f"no such key; did you mean {close[0]}?" if close else "no such key; remove it"
        case "value_error":
            return detail["msg"].removeprefix("Value error, ")
        case "list_type":
            return "write a list in square brackets, such as [one, two], or [] for none"
        case "model_type" | "dict_type":
            return "indented keys are needed under this one"
    found = detail["input"]
    return detail["msg"].replace("Input should", "should") + (f", not {found!r}" if found else "")
