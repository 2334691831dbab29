"""An officer's answers to the reader's questions, and those remembered from an earlier import."""

from itertools import product
from typing import Any, NamedTuple

from django.core import signing
from django.http import QueryDict

from formbook.reading.ambiguous import Ambiguous, merged
from formbook.reading.preview import Preview
from formbook.site.clubs.models import LONGEST_NAME, RememberedAnswers, Upload
from formbook.site.digests import digest

# Signed, since an option such as `aliases` could name a file on the server.
_SIGNER = signing.Signer(salt="reading answers")


class Button(NamedTuple):
    text: str
    value: str


class Answers:
    """Keywords of `read`. They travel with the page, until the import remembers them."""

    def __init__(self, upload: Upload, found: Preview, posted: QueryDict | None) -> None:
        self._upload, self._headers, self._sheets = upload, found.headers, found.sheets
        sent = posted or QueryDict()
        self.options: dict[str, Any]
        try:
            self.options = _SIGNER.unsign_object(sent.get("again") or sent.get("answers", ""))
        except signing.BadSignature:
            kept = RememberedAnswers.objects.filter(club=upload.club, file__in=self._keys())
            self.options = next(iter(kept.order_by("-pk").values_list("options", flat=True)), {})
            self.are_remembered = bool(self.options)
        else:
            self.are_remembered = False
        if "owner" in self.options and (owner := sent.get("owner", "").strip()):
            self.options["owner"] = owner[:LONGEST_NAME]

    @property
    def signed(self) -> str:
        return _SIGNER.sign_object(self.options)

    @property
    def none(self) -> str:
        return _SIGNER.sign_object({})

    def buttons(self, doubt: Ambiguous, chosen: dict[str, Any]) -> list[Button]:
        return [
            Button(answer.text, _SIGNER.sign_object(merged(chosen, answer.sets)))
            for answer in doubt.answers
        ]

    def remember(self, chosen: dict[str, Any]) -> None:
        """Keep the answers for the club's next file with these headers, apart from `skip_bad`."""
        options = {name: value for name, value in chosen.items() if name != "skip_bad"}
        club = self._upload.club
        RememberedAnswers.objects.filter(club=club, file__in=self._keys()).delete()
        if options:
            # Only its name tells a file without a header, or one player's log, from another.
            by_name = "owner" in options or not any(self._headers)
            # A choice among some sheets would pass over a new one.
            key = self._key(by_name=by_name, by_sheets=bool(options.get("sheet")))
            RememberedAnswers.objects.create(club=club, file=key, options=options)

    def _keys(self) -> list[str]:
        ways = product((True, False), repeat=2)
        return [self._key(by_name=name, by_sheets=sheets) for name, sheets in ways]

    def _key(self, *, by_name: bool, by_sheets: bool) -> str:
        return digest(self._headers, self._upload.name * by_name, *self._sheets * by_sheets)
