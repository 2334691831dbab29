from tests.site.calls import Call

_WHERE = {"club": "north", "game": "backgammon"}

CALLS = [
    Call("GET", "card.png", data=_WHERE),
    Call("GET", "embed", data=_WHERE | {"rows": 3}),
    Call("GET", "results.atom", data=_WHERE),
    Call("GET", "players/<id:player>/card.png", data=_WHERE),
    Call("GET", "clubs/<str:club>/card.png"),
    Call("GET", "clubs/<str:club>/embed"),
    Call("GET", "clubs/<str:club>/results.atom"),
    Call("GET", "clubs/<str:club>/nights/<day:day>/card.png"),
]
