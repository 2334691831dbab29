"""An event as a JSON file."""

import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from formbook.errors import InputError
from formbook.events.event import Event
from formbook.events.formats import FORMATS
from formbook.events.records import Entrant, Pairing
from formbook.files import whole_file


class _Saved(BaseModel):
    formbook_event: Literal[1]
    format: str
    options: dict[str, JsonValue]
    entrants: list[Entrant]
    drawn: list[Pairing]


def save_event(event: Event, path: str | PathLike[str]) -> None:
    saved = {
        "formbook_event": 1,
        "format": event.name,
        "options": event.options,
        "entrants": [asdict(each) for each in event.entrants],
        "drawn": [asdict(each) for each in event.drawn],
    }
    with whole_file(Path(path)) as file:
        file.write(json.dumps(saved, ensure_ascii=False, indent=1).encode())


def load_event(path: str | PathLike[str]) -> Event:
    """The event that `save_event` wrote, exactly as it stood."""
    try:
        saved = _Saved.model_validate_json(Path(path).read_bytes())
        event = FORMATS[saved.format].resume(saved.options, saved.entrants, saved.drawn)
        # This reads every option and player, so damage shows now and not in a later call.
        _ = event.redrawn().table
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise InputError(f"{path} is not a saved event. In {place}: {fault['msg']}.") from None
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is a damaged event: {error!r}.") from None
    return event
