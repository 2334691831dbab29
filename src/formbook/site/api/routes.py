"""The API's root, and how its errors look."""

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError

from formbook.site.api import reads, writes
from formbook.site.reporting.refusals import RefusalError

api = NinjaAPI(
    title="Formbook",
    version="1",
    description="Anyone can read a public site. To write, "
    "send the token that `formbook site token` prints.",
    # Swagger would otherwise send the schema to another host to be validated.
    docs=Swagger(settings={"validatorUrl": None}),
)
api.add_router("", reads.router)
api.add_router("", writes.router)


@api.exception_handler(RefusalError)
def _refused(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    return api.create_response(request, {"detail": str(refusal)}, status=refusal.status)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, invalid: ValidationError) -> HttpResponse:
    causes: dict[str, str] = {}
    for error in invalid.errors:
        # A location is the part of the request, for a body the argument's name, then the field.
        field = error["loc"][2:3] if error["loc"][0] == "body" else error["loc"][1:2]
        causes.setdefault(str(field[0]) if field else error["loc"][0], error["msg"])
    detail = " ".join(f"{field}: {cause}." for field, cause in causes.items())
    return api.create_response(request, {"detail": detail}, status=422)
