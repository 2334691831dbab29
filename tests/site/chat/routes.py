from formbook.site.chat.addresses import read_address
from formbook.site.chat.models import Group
from tests.site.calls import OFFICER, Call, form_calls
from tests.site.chat.stand_in import ADDRESSES

_CHOICES = {"gets_recap": "on", "recap_hour": 22}

CALLS = [
    *form_calls("desk/clubs/<str:club>/chat", OFFICER, ADDRESSES["telegram"] | _CHOICES),
    *form_calls("desk/clubs/<str:club>/chat/<id:group>", OFFICER, _CHOICES),
    Call("POST", "desk/clubs/<str:club>/chat/<id:group>/test", OFFICER),
    Call("POST", "desk/clubs/<str:club>/chat/<id:group>/remove", OFFICER),
]


def furnish(club):
    address = read_address(**ADDRESSES["slack"])
    return {"group": Group.objects.create(club=club, **address._asdict()).pk}
