"""Queueing posts, under the ledger's lock and in the transaction of what they tell of.

So a preview, which is rolled back, queues nothing. Nor does an import, whose rows are inserted
without a signal.
"""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from django.db.models.functions import Greatest
from django.db.models.signals import post_save
from django.utils import timezone

from formbook.site.chat.models import Group, Post
from formbook.site.clubs.models import Club
from formbook.site.events import signals
from formbook.site.events.draws import Draw, Paired
from formbook.site.intake.service import OLDEST_THAT_COUNTS_AT_ONCE
from formbook.site.ledger.models import Revision, State

# A reporter has this long to undo a slip before the group hears of it.
TIME_TO_UNDO = timedelta(seconds=15)
# A post that is to go sooner than this takes no more results, since each would put it off.
_CLOSES = timedelta(seconds=10)
# Results that come faster than this gather into one post.
BETWEEN_RESULTS = timedelta(minutes=2)
# While results still come in, the night is not over.
QUIET_BEFORE_A_RECAP = timedelta(minutes=30)
POSTS_KEPT = timedelta(days=30)
# Each player looks for their own board, so a large round is spread over several posts.
BOARDS_IN_A_POST, MOST_POSTS_OF_BOARDS = 20, 5


def listen() -> None:
    # A match may begin to count by a report, an approval, a second report or a correction.
    post_save.connect(_on_revision, Revision)
    signals.pairings_ready.connect(_on_pairings)
    signals.event_finished.connect(_on_finish)


def _on_revision(instance: Revision, **_: object) -> None:
    if instance.state != State.COUNTED:
        return
    groups = list(Group.objects.filter(club=instance.club_id).select_related("club"))
    if not groups or instance.date < groups[0].club.today() - OLDEST_THAT_COUNTS_AT_ONCE:
        return
    earlier = Revision.objects.filter(match=instance.match, number__lt=instance.number)
    if earlier.filter(state=State.COUNTED).exists():
        return
    for group in groups:
        if group.gets_results:
            _queue_result(group, instance)
        if group.gets_recap:
            _queue_recap(group, instance.game_id, instance.date)


def _on_pairings(draw: Draw, pairings: Sequence[Paired], **_: object) -> None:
    for group in Group.objects.filter(club=draw.event.club_id, gets_pairings=True):
        untried = Post.objects.filter(group=group, kind=Post.Kind.PAIRINGS, event=draw.event.pk)
        numbers = {each.number for each in pairings}
        # Pairings that have yet to be posted join these, behind the results that led to them.
        for post in untried.untried():
            if untried.untried().filter(pk=post.pk).update(due=None):
                numbers.update(post.matches)
        called = [each.number for each in draw.play.pairings if each.number in numbers]
        starts = range(0, len(called), BOARDS_IN_A_POST)[:MOST_POSTS_OF_BOARDS]
        for start, end in pairwise([*starts, None]):
            _queue_news(group, Post.Kind.PAIRINGS, draw, called[start:end])


def _on_finish(draw: Draw, **_: object) -> None:
    winners = sorted(draw.play.winners)
    for group in Group.objects.filter(club=draw.event.club_id, gets_champions=True):
        posts = Post.objects.filter(group=group, kind=Post.Kind.CHAMPION, event=draw.event.pk)
        # An event that is reopened is news again only if it has another champion.
        told = posts.exclude(due=None, sent=None).last()
        if winners and not (told and told.matches == winners):
            _queue_news(group, Post.Kind.CHAMPION, draw, winners)


def _queue_news(group: Group, kind: Post.Kind, draw: Draw, numbers: list[int]) -> None:
    event, due = draw.event, timezone.now() + TIME_TO_UNDO
    # Players are waiting to hear, so the results ahead of it stop gathering.
    results = Post.objects.filter(group=group, kind=Post.Kind.RESULTS)
    results.untried().filter(due__gt=due).update(due=due)
    queue(group, kind, due, game_id=event.game_id, event=event.pk, matches=numbers)


def queue(group: Group, kind: Post.Kind, due: datetime | None = None, **about: object) -> Post:
    now, posts = timezone.now(), Post.objects.filter(group=group)
    posts.filter(queued__lt=now - POSTS_KEPT).delete()
    return Post.objects.create(group=group, kind=kind, due=due or now, **about)


def _queue_result(group: Group, match: Revision) -> None:
    posts = Post.objects.filter(group=group)
    results = posts.filter(kind=Post.Kind.RESULTS, game=match.game_id)
    # A result may not overtake a recap or a champion. Pairings follow from it, and go behind it.
    closing = posts.in_line().filter(kind__in=(Post.Kind.RECAP, Post.Kind.CHAMPION))
    other = closing.order_by("queued", "pk").last()
    behind = results.filter(queued__gte=other.queued, pk__gt=other.pk) if other else results
    now = timezone.now()
    due, still_open = now + TIME_TO_UNDO, behind.exclude(due__gt=now, due__lt=now + _CLOSES)
    if still_open.gather(match.match, due=Greatest("due", due)):
        return
    if last := results.last():
        due = max(due, (last.sent or last.queued) + BETWEEN_RESULTS)
    queue(group, Post.Kind.RESULTS, due, game_id=match.game_id, matches=[match.match])


def _queue_recap(group: Group, game: int, day: date) -> None:
    recaps = Post.objects.filter(group=group, kind=Post.Kind.RECAP, game=game)
    now, hour = timezone.now(), _on_the_clock(group.club, day, group.recap_hour)
    due = max(hour, now + QUIET_BEFORE_A_RECAP)
    # One that found nothing to tell doesn't count.
    own = recaps.filter(day=day).exclude(due=None, sent=None)
    if own.untried().update(queued=due, due=due) or own.exists():
        return
    if hour <= now and day < (today := group.club.today()):
        # Of several past nights that are entered together, only the last gets a recap.
        if recaps.filter(day__gt=day, day__lt=today).exists():
            return
        recaps.filter(day__lt=day, queued__gt=now).delete()
    queue(group, Post.Kind.RECAP, due, queued=due, game_id=game, day=day)


def _on_the_clock(club: Club, day: date, hours: int) -> datetime:
    return datetime.combine(day, time(), ZoneInfo(club.time_zone)) + timedelta(hours=hours)
