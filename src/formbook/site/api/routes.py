"""The API's routes, and how its errors look."""

from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError
from pydantic import TypeAdapter

from formbook.site.api import events, reads, schemas, writes
from formbook.site.api.access import BearerToken, reader
from formbook.site.intake.refusals import RefusalError
from formbook.wording import did_you_mean


class _Docs(Swagger):
    # Where Ninja is not an installed app, it would load the page's scripts from another host.
    template_cdn = str(Path(Swagger.template_cdn).with_name("swagger.html"))


api = NinjaAPI(
    title="Formbook",
    version="1",
    description="Anyone can read a public site. To write, "
    "send the token that `formbook site token` prints.",
    # Swagger would otherwise send the schema to another host to be validated.
    docs=_Docs(settings={"validatorUrl": None}),
)


def _route(method: str, path: str, view: Callable[..., Any], reply: Any, status: int = 200) -> None:
    """Add a route. All share one router, since of two with one path only the first is asked."""
    is_read = method == "GET"
    problems = frozenset({401, 404, 422} if is_read else {400, 401, 404, 409, 422})
    answer = _strict(_as_json(view, reply, status))
    for each in (method, "HEAD") if is_read else (method,):
        api.default_router.add_api_operation(
            path,
            [each],
            answer,
            auth=[BearerToken(), reader] if is_read else BearerToken(),
            response={status: reply, problems: schemas.Problem},
            operation_id=view.__name__,
            # An empty requirement says that a read may go without a token.
            openapi_extra={"security": [{}]} if is_read else None,
            tags=["Reading" if is_read else "Writing"],
            include_in_schema=each == method,
        )


def _as_json(view: Callable[..., Any], reply: Any, status: int) -> Callable[..., Any]:
    """Check a view's reply and write it. Ninja would first copy it all into plain objects."""
    adapter = cache(lambda: TypeAdapter(reply))

    @wraps(view)
    def as_json(request: HttpRequest, **arguments: Any) -> HttpResponse:
        content = adapter().dump_json(adapter().validate_python(view(request, **arguments)))
        return HttpResponse(content, api.get_content_type(), status)

    return as_json


def _strict(view: Callable[..., Any]) -> Callable[..., Any]:
    """Refuse unknown parameters, so that a mistyped one doesn't pass for a missing one."""

    @wraps(view)
    def strict(request: HttpRequest, **arguments: Any) -> Any:
        for name in request.GET:
            if name not in (known := _query_parameters()[view.__name__]):
                hint = did_you_mean(name, known)
                raise RefusalError(f'This route has no parameter "{name}".{hint}')
        return view(request, **arguments)

    return strict


@cache
def _query_parameters() -> dict[str, list[str]]:
    return {
        route["operationId"]: [
            each["name"] for each in route["parameters"] if each["in"] == "query"
        ]
        for methods in api.get_openapi_schema()["paths"].values()
        for route in methods.values()
    }


_route("GET", "/clubs", reads.clubs, list[schemas.ClubOut])
_route("GET", "/games", reads.games, list[schemas.GameOut])
_route("GET", "/ratings", reads.ratings, schemas.Table)
_route("GET", "/players/{id}", reads.player, schemas.PlayerOut)
_route("GET", "/players/{id}/matches", reads.player_matches, schemas.History)
_route("GET", "/head-to-head", reads.head_to_head, schemas.HeadToHead)
_route("GET", "/clubs/{slug}/nights/{date}", reads.recap, schemas.NightOut)
_route("GET", "/matches", reads.matches, schemas.Matches)
_route("GET", "/matches/{id}", reads.match, schemas.MatchDetail)
_route("GET", "/events", events.events, events.Events)
_route("GET", "/events/{id}", events.event, events.EventDetail)
_route("POST", "/matches", writes.report_match, schemas.MatchDetail, 201)
_route("PATCH", "/matches/{id}", writes.correct_match, schemas.MatchDetail)
_route("DELETE", "/matches/{id}", writes.void_match, schemas.MatchDetail)


@api.exception_handler(RefusalError)
def _refused(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    return api.create_response(request, {"detail": str(refusal)}, status=refusal.status)


@api.exception_handler(RequestDataTooBig)
def _too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return api.create_response(request, {"detail": "The request is too large."}, status=413)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, invalid: ValidationError) -> HttpResponse:
    causes: dict[str, str] = {}
    # A player may be of several types, and the complaint that helps is from the type that was sent.
    for error in sorted(invalid.errors, key=lambda error: error["type"].endswith("_type")):
        # A location is the part of the request, for a body the argument's name, then the field.
        field = error["loc"][2:3] if error["loc"][0] == "body" else error["loc"][1:2]
        cause = error["msg"].removeprefix("Value error, ")
        if error["type"] == "missing" and error["loc"][-1] == "new":
            cause = 'give a name, an id or {"new": name}'
        causes.setdefault(str(field[0]) if field else error["loc"][0], cause)
    detail = " ".join(f"{field}: {cause}." for field, cause in causes.items())
    return api.create_response(request, {"detail": detail}, status=422)
