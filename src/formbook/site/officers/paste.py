"""Pasting a night's results as typed lines."""

from dataclasses import replace
from functools import partial

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from formbook.sentences import Kind
from formbook.site.actions.pasting import add_claims, already_reported
from formbook.site.clubs.keys import digest
from formbook.site.clubs.models import Club, new_secret
from formbook.site.intake.claims import Claim
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.typed import Line, read_lines
from formbook.site.officers.access import as_officer
from formbook.site.officers.previews import is_sent, previewed
from formbook.site.web.forms import date_field, refusals_on
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import Scope, scope_of
from formbook.wording import listing, plural

_LONGEST_TEXT = 100_000
_MOST_LISTED = 30


class PasteForm(forms.Form):
    text = forms.CharField(
        label="The results, in the order played",
        max_length=_LONGEST_TEXT,
        widget=forms.Textarea({"rows": 10, "class": "tall", "spellcheck": "false"}),
    )
    date = date_field("Date played", help_text="For the lines that give none.")
    rematches = forms.BooleanField(
        label="Add repeats too",
        required=False,
        help_text="Otherwise a result that someone has reported for that day is not added again.",
    )
    key = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_secret)


@login_required
@form_view
def paste(request: HttpRequest, club: str) -> HttpResponse:
    own, scope = as_officer(request, club), scope_of(request)
    form = PasteForm(posted(request), initial={"date": own.today()})
    unclear: list[Line] = []
    with refusals_on(form):
        if is_sent(request) and form.is_valid():
            lines = read_lines(
                form.cleaned_data["text"], scope.everyone, scope.game, own, may_add=True
            )
            unclear = [
                line for line in lines if line.verdict.kind in (Kind.ASKED, Kind.FOR_OFFICER)
            ]
            if not unclear:
                return _add(request, own, form, lines)
    status = 422 if is_sent(request) else 200
    return game_page(request, "officers/paste.html", status, form=form, unclear=unclear)


def _add(request: HttpRequest, club: Club, form: PasteForm, lines: list[Line]) -> HttpResponse:
    scope = scope_of(request)
    text, day, key = (form.cleaned_data[name] for name in ("text", "date", "key"))
    every = [
        (line.verdict.line, replace(claim, date=result.date or day))
        for line in lines
        for claim, result in zip(line.claims, line.verdict.results, strict=True)
    ]
    reports = already_reported(scope.game, club, [claim for _, claim in every])
    claims, repeats = [], []
    for (number, claim), report in zip(every, reports, strict=True):
        if report and not form.cleaned_data["rematches"]:
            repeats.append(f"line {number} (match {report.match})")
        else:
            claims.append((number, claim))
    repeated = (
        f"Not added again, since they were reported on the site: {listing(repeats, _MOST_LISTED)}."
        if repeats
        else ""
    )
    if repeats and not claims:
        raise RefusalError(repeated, "rematches")
    identity = digest(club.pk, scope.game.pk, key, text, day) if key else None
    matches = plural(len(claims), "match")
    return previewed(
        request,
        partial(add_claims, scope.actor, scope.game, club, claims, identity),
        games=[scope.game],
        template="officers/preview_paste.html",
        heading=f"Add {matches}?",
        summary="They will count in this order.",
        button="Add them" if len(claims) > 1 else "Add it",
        done=f"{matches} added.",
        needless="These very lines have been added already, and are not added twice.",
        onward=scope.link("results"),
        understood=[in_words(scope, claim) for _, claim in claims],
        remarks=[repeated] * bool(repeats) + _remarks(scope, lines, [claim for _, claim in claims]),
    )


def _newcomer(scope: Scope, name: str) -> str:
    near = scope.everyone.near(name, 1)
    return f"{name} (or is that {scope.everyone.directory.name(near[0])}?)" if near else name


def _remarks(scope: Scope, lines: list[Line], claims: list[Claim]) -> list[str]:
    names = (who for claim in claims for who in claim.players if isinstance(who, str))
    new = list({name.casefold(): name for name in names}.values())
    new[:_MOST_LISTED] = [_newcomer(scope, name) for name in new[:_MOST_LISTED]]
    passed_over = [f"“{line.verdict.text}”" for line in lines if not line.claims]
    assumed = sum(result.length_assumed for line in lines for result in line.verdict.results)
    remarks = {
        f"New players: {', '.join(new)}.": new,
        f"Not results, and skipped: {', '.join(passed_over)}": passed_over,
        f"No length was given for {plural(assumed, 'match')}, so the usual {scope.usual_length} "
        "is taken.": assumed and scope.game.has_lengths,
    }
    return [remark for remark, applies in remarks.items() if applies]
