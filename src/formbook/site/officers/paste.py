"""Pasting a night's results as typed lines."""

from collections import defaultdict
from dataclasses import replace

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils.translation import ngettext

from formbook.sentences import Kind
from formbook.site.actions.pasting import Pasted, paste_results
from formbook.site.clubs.models import Club, new_secret
from formbook.site.digests import digest
from formbook.site.events.lengths import with_drawn_lengths
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.import_report import lines_and_matches
from formbook.site.intake.newcomers import Who
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.service import Status
from formbook.site.intake.typed import Line, read_lines
from formbook.site.ledger.results import Result
from formbook.site.officers.access import as_officer
from formbook.site.officers.previews import JobText, is_sent, previewed
from formbook.site.web.forms import date_field, refusals_on
from formbook.site.web.name_choices import NameChoices
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import Scope, scope_of
from formbook.wording import listing

_LONGEST_TEXT = 100_000
_MOST_LISTED = 30
_REPEATED = "Not added again, since the site has them already: {}."
_CONFIRMED = "Reported earlier, and no longer waiting for an officer: {}."
_COMPLETED = "Not added again, but given the details that the site lacked: {}."
_HELD = "Waiting on the desk, since someone else has reported another winner: {}."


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
        help_text="Otherwise a result that the site has within two days is not added again.",
    )
    key = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_secret)


@login_required
@form_view
def paste(request: HttpRequest, club: str) -> HttpResponse:
    own, scope = as_officer(request, club), scope_of(request)
    form = PasteForm(posted(request), initial={"date": own.today()})
    unclear: list[Line] = []
    names = None
    with refusals_on(form):
        if form.is_valid():
            text, day = form.cleaned_data["text"], form.cleaned_data["date"]
            lines = read_lines(
                text, scope.player_index, scope.game, own, may_add=True, for_officer=True
            )
            unclear = [
                line for line in lines if line.verdict.kind in (Kind.ASKED, Kind.FOR_OFFICER)
            ]
            results = [
                replace(result, date=typed.date or day)
                for line in lines
                for result, typed in zip(line.results, line.verdict.results, strict=True)
            ]
            names = NameChoices(scope, NameBatch.of_results(results), request.POST)
            if is_sent(request) and not unclear and names.is_valid():
                return _add(request, own, form, lines, names.applied_to(results))
    status = 422 if is_sent(request) else 200
    return game_page(
        request, "officers/paste.html", status, form=form, unclear=unclear, names=names
    )


def _add(
    request: HttpRequest,
    club: Club,
    form: PasteForm,
    lines: list[Line],
    answered: list[Result[Who]],
) -> HttpResponse:
    scope = scope_of(request)
    text, day, key, add_repeats = (
        form.cleaned_data[name] for name in ("text", "date", "key", "rematches")
    )
    numbers = (line.verdict.line for line in lines for _ in line.results)
    results = list(zip(numbers, with_drawn_lengths(answered, club, scope.game), strict=True))
    identity = digest(club.pk, scope.game.pk, key, text, day, add_repeats) if key else None

    def job() -> Pasted:
        pasted = paste_results(
            scope.actor, scope.game, club, results, identity, add_repeats=add_repeats
        )
        if pasted.outcomes and not pasted.change:
            raise RefusalError(_not_added(results, pasted)[0], "rematches")
        return pasted

    def describe(pasted: Pasted) -> JobText:
        outcomes = zip(results, pasted.outcomes, strict=False)
        added = [result for (_, result), each in outcomes if each.status == Status.RECORDED]
        count, not_added = len(added), _not_added(results, pasted)
        done = ngettext("{:,} match added.", "{:,} matches added.", count).format(count)
        return JobText(
            heading=ngettext("Add {:,} match?", "Add {:,} matches?", count).format(count),
            summary="They will count in this order." if count > 1 else "",
            button=ngettext("Add it", "Add them", count) if added else "Save",
            done=" ".join([done, *not_added]),
            warnings=not_added + _remarks(scope, lines, added),
            results=[in_words(scope, result) for result in added],
            nothing_to_do="These very lines have been added already, and are not added twice.",
        )

    return previewed(
        request,
        job,
        describe,
        games=[scope.game],
        onward=scope.link("results"),
        template="officers/preview_paste.html",
    )


def _not_added(results: list[tuple[int, Result[Who]]], pasted: Pasted) -> list[str]:
    """Return a sentence for each kind of line that makes no match of its own."""
    lines = defaultdict(list)
    for (line, _), each in zip(results, pasted.outcomes, strict=False):
        if each.status == Status.WAITING:
            lines[_HELD].append((line, each.match.twin or 0))
        elif each.status == Status.DUPLICATE:
            is_revised = each.match.change == pasted.change
            kind = _CONFIRMED if each.began_to_count else _COMPLETED if is_revised else _REPEATED
            lines[kind].append((line, each.match.match))
    return [
        sentence.format(listing(lines_and_matches(pairs), _MOST_LISTED))
        for sentence, pairs in lines.items()
    ]


def _remarks(scope: Scope, lines: list[Line], results: list[Result[Who]]) -> list[str]:
    names = (who for result in results for who in result.players if isinstance(who, str))
    new = list({name.casefold(): name for name in names}.values())
    passed_over = [
        f"“{line.verdict.text}”" for line in lines if not (line.results or line.verdict.is_heading)
    ]
    lengths = [result.length for result in results if result.length_assumed]
    assumed = lengths.count(scope.usual_length)
    drawn = len(lengths) - assumed
    drawn_length = ngettext(
        "No length was given for {:,} match of an event, so its pairing's is taken.",
        "No length was given for {:,} matches of an event, so each pairing's is taken.",
        drawn,
    ).format(drawn)
    usual_length = ngettext(
        "No length was given for {count:,} match, so the usual {length} is taken.",
        "No length was given for {count:,} matches, so the usual {length} is taken.",
        assumed,
    ).format(count=assumed, length=scope.usual_length)
    remarks = {
        f"New players: {', '.join(new)}.": new,
        f"Not results, and skipped: {', '.join(passed_over)}": passed_over,
        usual_length: assumed and scope.game.has_lengths,
        drawn_length: drawn,
    }
    return [remark for remark, applies in remarks.items() if applies]
