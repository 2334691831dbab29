from tests.site.calls import ADMIN, Call

CALLS = [Call("GET", "desk/site/backup", ADMIN), Call("GET", "desk/site/export", ADMIN)]
