"""The mail settings, from the environment."""

from collections.abc import Mapping


def mail_settings(environment: Mapping[str, str]) -> None:
    return None
