from tests.site.calls import Call

_WHERE = {"club": "north", "game": "backgammon"}

CALLS = [
    Call("GET", "card.png", data=_WHERE),
    Call("GET", "embed", data=_WHERE | {"rows": 3}),
    Call("GET", "results.atom", data=_WHERE),
    Call("GET", "events.ics", data={"club": "north"}),
    Call("GET", "events/<id:event>/card.png"),
    Call("GET", "events/<id:event>/embed", data={"rows": 3}),
    Call("GET", "clubs/<str:club>/events.ics"),
    Call("GET", "players/<id:player>/card.png", data=_WHERE),
    Call("GET", "clubs/<str:club>/card.png"),
    Call("GET", "clubs/<str:club>/embed"),
    Call("GET", "clubs/<str:club>/results.atom"),
    Call("GET", "clubs/<str:club>/nights/<day:day>/card.png"),
]
