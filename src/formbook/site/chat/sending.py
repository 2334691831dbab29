"""Sending the posts that wait, in a thread apart from mail, so that neither holds the other up."""

import logging
from datetime import timedelta
from threading import Event

from django.db import DatabaseError, InterfaceError, transaction
from django.utils import timezone, translation

from formbook.site.chat import services
from formbook.site.chat.models import Fault, Group, Post
from formbook.site.chat.services import Answer
from formbook.site.chat.wording import text_of
from formbook.site.clubs.models import Site
from formbook.site.outbox.worker import work_until
from formbook.site.web.languages import usual_language

# After this many, a post is left out, so that those behind it can go.
MOST_REFUSALS = 5

_log = logging.getLogger(__name__)


def handle_chat(stop: Event) -> None:
    work_until(stop, "Chat", send_what_is_due)


def send_what_is_due(stop: Event) -> None:
    """Send each group's next post."""
    for number in list(Post.objects.next_to_go().order_by("pk").values_list("pk", flat=True)):
        if not stop.is_set():
            send(number)


def send(number: int) -> None:
    """Send a post, if it is its turn and no other process has claimed it."""
    row = Post.objects.filter(pk=number)
    if not row.next_to_go().claim():
        return
    post = row.select_related("group__club").first()
    if post is None:
        return
    try:
        with translation.override(usual_language([post.group.club])):
            text = text_of(post) if _is_wanted(post) else None
            answer = services.post(post.group, text) if text else None
    except (DatabaseError, InterfaceError):
        raise
    except Exception:
        _log.exception("Chat post %s could not be written.", post.pk)
        answer = Answer(timedelta(), fault=Fault.SITE_ERROR)
    if answer:
        _record(post, answer)
    else:
        post.finish(sent=False)


def _is_wanted(post: Post) -> bool:
    """An officer may have changed their mind, or the site turned private, since it was queued."""
    group = post.group
    wishes = {
        Post.Kind.RESULTS: group.gets_results,
        Post.Kind.RECAP: group.gets_recap,
        Post.Kind.PAIRINGS: group.gets_pairings,
        Post.Kind.CHAMPION: group.gets_champions,
    }
    may_tell = group.even_if_private or not Site.load().private
    return post.kind == Post.Kind.TEST or (may_tell and wishes[Post.Kind(post.kind)])


@transaction.atomic
def _record(post: Post, answer: Answer) -> None:
    group = post.group
    # The answer says nothing of a new address that an officer has given meanwhile.
    row = Group.objects.filter(pk=group.pk, secret=group.secret, chat=group.chat)
    if answer.is_sent or answer.fault:
        row.update(fault=answer.fault or "", fault_detail=answer.detail)
    row.update(rests_until=timezone.now() + answer.rest, chat=answer.new_chat or group.chat)

    refusals = post.refusals + (answer.fault in (Fault.REFUSED, Fault.SITE_ERROR))
    is_hopeless = refusals >= MOST_REFUSALS or (answer.fault and post.kind == Post.Kind.TEST)
    if answer.is_sent or is_hopeless:
        post.finish(sent=answer.is_sent, refusals=refusals)
    elif answer.fault in (None, Fault.GONE):
        post.release()
    else:
        post.retry_later(refusals=refusals)
