"""The desk's pages for a club's chat groups."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from formbook.site.chat.forms import GroupForm
from formbook.site.chat.models import MOST_GROUPS, Group, Post
from formbook.site.chat.queueing import queue
from formbook.site.chat.sending import MOST_REFUSALS, send
from formbook.site.intake.refusals import ConflictError, NotFoundError
from formbook.site.ledger.writer import locked
from formbook.site.officers.access import as_officer
from formbook.site.web.responses import form_view, posted
from formbook.site.web.scope import scope_of


@login_required
@never_cache
@form_view
def groups(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    connected = Group.objects.filter(club=own).order_by("pk")
    form = _form(request, Group(club=own))
    if form.is_valid():
        with locked():
            if connected.count() >= MOST_GROUPS:
                raise ConflictError(f"A club can connect at most {MOST_GROUPS} groups.")
            group = _save(request, form)
        messages.success(request, f"{group} is connected. Send a test post to check it.")
        return redirect("club-chat", club)
    context = {
        "club": own,
        "form": form,
        "groups": [_state(group) for group in connected.select_related("connected_by")],
        "has_room": connected.count() < MOST_GROUPS,
    }
    return render(request, "chat/groups.html", context, status=422 if form.errors else 200)


@login_required
@never_cache
@form_view
def change(request: HttpRequest, club: str, group: int) -> HttpResponse:
    form = _form(request, _own_group(request, club, group))
    if form.is_valid():
        with locked():
            _own_group(request, club, group)
            _save(request, form)
        messages.success(request, "Saved.")
        return redirect("club-chat", club)
    context = {"group": _own_group(request, club, group), "form": form}
    return render(request, "chat/group.html", context, status=422 if form.errors else 200)


@login_required
@require_POST
def test(request: HttpRequest, club: str, group: int) -> HttpResponse:
    with locked():
        own = _own_group(request, club, group)
        waiting = Post.objects.filter(group=own, kind=Post.Kind.TEST).waiting()
        number = (waiting.first() or queue(own, Post.Kind.TEST)).pk
    send(number)
    if waiting.exists():
        messages.success(request, f"{own} limits how often it is posted to. The test will follow.")
    elif Post.objects.filter(pk=number, sent__isnull=False).exists():
        messages.success(request, f"{own} has taken the test post.")
    else:
        messages.warning(request, "The test post did not get through. The cause is below.")
    return redirect("club-chat", club)


@login_required
@require_POST
def disconnect(request: HttpRequest, club: str, group: int) -> HttpResponse:
    with locked():
        own = _own_group(request, club, group)
        own.delete()
    messages.success(request, f"{own} is disconnected, and its address is forgotten.")
    return redirect("club-chat", club)


def _own_group(request: HttpRequest, club: str, group: int) -> Group:
    own = as_officer(request, club)
    if found := Group.objects.filter(club=own, pk=group).first():
        return found
    raise NotFoundError(f"{own} has no chat group {group}.")


def _form(request: HttpRequest, group: Group) -> GroupForm:
    return GroupForm(posted(request), instance=group, is_private=scope_of(request).site.private)


def _save(request: HttpRequest, form: GroupForm) -> Group:
    group: Group = form.instance
    if form.cleaned_data["address"]:
        same = Group.objects.filter(club=group.club, secret=group.secret, chat=group.chat)
        if same.exclude(pk=group.pk).exists():
            raise ConflictError("That group is connected already.")
        group.connected_by_id = request.user.pk
        group.save()
    else:
        # The sender may have changed the other columns since they were read.
        group.save(update_fields=[name for name in form.Meta.fields if name in form.fields])
    return group


def _state(group: Group) -> dict[str, object]:
    posts = Post.objects.filter(group=group)
    gets = {
        "results": group.gets_results,
        "pairings": group.gets_pairings,
        "champions": group.gets_champions,
        f"the recap at {group.get_recap_hour_display().lower()}": group.gets_recap,
    }
    return {
        "group": group,
        "gets": [what for what, wanted in gets.items() if wanted],
        "waiting": posts.in_line().count(),
        "left_out": posts.filter(sent=None, refusals__gte=MOST_REFUSALS).count(),
        "last": posts.exclude(sent=None).order_by("sent").last(),
    }
