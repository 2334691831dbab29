"""Pasting a night's results as typed lines."""

from dataclasses import replace
from functools import partial

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from formbook.reading.typed import Kind
from formbook.site.clubs.keys import digest
from formbook.site.clubs.models import new_secret
from formbook.site.desk.access import as_officer
from formbook.site.desk.previews import previewed
from formbook.site.jobs.pasting import add_claims
from formbook.site.reporting.claims import Claim
from formbook.site.reporting.typed import Line, read_lines
from formbook.site.web.forms import date_field, refusals_on
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import Scope, scope_of
from formbook.wording import plural

_LONGEST_TEXT = 100_000


class PasteForm(forms.Form):
    text = forms.CharField(
        label="The results, in the order played",
        max_length=_LONGEST_TEXT,
        widget=forms.Textarea({"rows": 10, "class": "tall", "spellcheck": "false"}),
    )
    date = date_field("Date played", help_text="For the lines that give none.")
    key = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_secret)


@login_required
@form_view
def paste(request: HttpRequest, club: str) -> HttpResponse:
    own, scope = as_officer(request, club), scope_of(request)
    form = PasteForm(posted(request), initial={"date": own.today()})
    is_sent = request.method == "POST" and "again" not in request.POST
    unclear: list[Line] = []
    with refusals_on(form):
        if is_sent and form.is_valid():
            text, day, key = (form.cleaned_data[name] for name in ("text", "date", "key"))
            lines = read_lines(text, scope.everyone, scope.game, own, may_add=True)
            unclear = [
                line for line in lines if line.verdict.kind in (Kind.ASKED, Kind.FOR_OFFICER)
            ]
            claims = [
                (line.verdict.line, replace(claim, date=result.date or day))
                for line in lines
                for claim, result in zip(line.claims, line.verdict.results, strict=True)
            ]
            identity = digest(own.pk, scope.game.pk, key, text, day) if key else None
            job = partial(add_claims, scope.actor, scope.game, own, claims, identity)
            matches = plural(len(claims), "match")
            if not unclear:
                return previewed(
                    request,
                    job,
                    games=[scope.game],
                    template="desk/preview_paste.html",
                    heading=f"Add {matches}?",
                    summary="They will count in this order.",
                    button="Add them",
                    done=f"{matches} added.",
                    needless="These very lines have been added already, and are not added twice.",
                    onward=scope.link("results"),
                    understood=[in_words(scope, claim) for _, claim in claims],
                    remarks=_remarks(scope, lines, [claim for _, claim in claims]),
                )
    status = 422 if is_sent else 200
    return game_page(request, "desk/paste.html", status, form=form, unclear=unclear)


def _remarks(scope: Scope, lines: list[Line], claims: list[Claim]) -> list[str]:
    names = (who for claim in claims for who in claim.players if isinstance(who, str))
    new = {name.casefold(): name for name in names}.values()
    passed_over = [f"“{line.verdict.text}”" for line in lines if not line.claims]
    assumed = sum(result.length_assumed for line in lines for result in line.verdict.results)
    remarks = {
        f"New players: {', '.join(new)}.": new,
        f"Not results, and left out: {', '.join(passed_over)}": passed_over,
        f"No length was given for {plural(assumed, 'match')}, so the usual {scope.usual_length} "
        "is taken.": assumed and scope.game.has_lengths,
    }
    return [remark for remark, applies in remarks.items() if applies]
