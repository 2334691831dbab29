"""The lists of words in `words.toml`."""

import re
import tomllib
from importlib.resources import files

_SECTIONS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def phrases(section: str, key: str) -> tuple[str, ...]:
    return tuple(re.split(r",\s", _SECTIONS[section][key]))


def keys_by_phrase(section: str) -> dict[str, str]:
    return {phrase: key for key in _SECTIONS[section] for phrase in phrases(section, key)}
