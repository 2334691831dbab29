"""What an officer does at the desk."""

from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile

import formbook as fb
from formbook.site.clubs.models import Player
from formbook.site.ledger.models import Change
from tests.site.support import Page, database, id_of

FORM = "application/x-www-form-urlencoded"
HEAD = "Date,Winner,Loser,Length\n"
FILE = HEAD + "2025-03-01,Ann,Bob,5\n2025-03-01,Ann,Bob,5\n2025-03-08,Cy,Ann,7\n"
OLD_TABLE = "Name;Rating;Experience\nAnn;1720;650\nBob;1480,5;90\n"
PASTE, DAY = "/desk/clubs/north/paste", "2025-03-01"


def said(reply):
    return " ".join(Page(reply).text.split())


def preview(client, path, **form):
    """The preview of a job, which must change nothing."""
    before = database()
    reply = client.post(path, form | {"preview": ""})
    assert reply.status_code == 200, said(reply)
    assert database() == before
    return reply


def press(client, page):
    """Presses a preview's button."""
    hidden = [
        (each["name"], each.get("value") or "")
        for tag, each in Page(page).elements
        if tag == "input" and each["type"] == "hidden"
    ]
    return client.post(page.wsgi_request.get_full_path(), urlencode(hidden), FORM)


def confirm(client, page):
    """Presses a preview's button, and returns the change."""
    reply = press(client, page)
    assert reply.status_code == 302, said(reply)
    return last_change()


def do(client, path, **form):
    return confirm(client, preview(client, path, **form))


def last_change():
    return Change.objects.latest("pk").pk


def undo(client, change):
    return do(client, f"/desk/log/{change}/undo")


def refusal(client, path, status=422, **form):
    """The words with which a job is refused. It must change nothing."""
    before = database()
    reply = client.post(path, form)
    assert reply.status_code == status, said(reply) if reply.content else reply.status_code
    assert database() == before
    return said(reply)


def who_is_who(page, answers):
    """The page's questions about names, with the option that begins with each answer's words."""
    formset = page.context["names"].formset
    form = {field.html_name: field.value() for field in formset.management_form}
    for each in formset:
        name, chosen = each["name"].value(), each["player"].value()
        if name in answers:
            options = (option.data for option in each["player"].subwidgets)
            chosen = next(one["value"] for one in options if one["label"].startswith(answers[name]))
        form |= {each["name"].html_name: name, each["player"].html_name: chosen}
    return form


def merge(client, kept, gone):
    return do(client, f"/desk/players/{id_of(kept)}/merge", b=id_of(gone), keep="this")


def set_details(client, player, **changes):
    form = {"name": Player.objects.get(pk=player).name} | changes
    reply = client.post(f"/desk/players/{player}", form)
    assert reply.status_code == 302, said(reply)
    return last_change()


def listed(client, path="/clubs/north", **query):
    """The rank and name in each row of a table page."""
    return [(row["rank"], row["player"]) for row in client.get(path, query).context["rows"]]


def fresh_table(results, system, **options):
    """The library's ratings for (winner, loser) pairs of length 5."""
    rows = [{"winner": winner, "loser": loser, "length": 5} for winner, loser in results]
    return dict(fb.rate(rows, system, **options).table.select("player", "rating").iter_rows())


def upload(client, content, holds="matches", club="north"):
    content = content.encode() if isinstance(content, str) else content
    form = {"file": SimpleUploadedFile("log", content), "holds": holds}
    return client.post(f"/desk/clubs/{club}/import", form).url


def erase(officer, name):
    assert officer.post(f"/desk/players/{id_of(name)}/erase", {"name": name}).status_code == 302


def add_season(officer, first="2024-06-01", last="2024-07-31", fewest=4):
    form = {"name": "Summer", "first_day": first, "last_day": last, "fewest_matches": fewest}
    return officer.post("/desk/clubs/north/new-season", form).url
