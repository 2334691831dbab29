"""What views share: their type, pages of rows, and pages with forms."""

from collections.abc import Callable
from typing import Any, TypeVar

import polars as pl
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from formbook.site.standings.ranking import Ranking
from formbook.site.web.scope import scope_of

View = Callable[[HttpRequest], HttpResponse]
Rows = TypeVar("Rows", pl.DataFrame, Ranking)

ROWS_IN_A_PAGE = 50

form_view = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def page_of(request: HttpRequest, rows: Any, size: int = ROWS_IN_A_PAGE) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))


def page_of_frame(request: HttpRequest, rows: Rows, size: int) -> "tuple[Page[Any], Rows]":
    """Return the page, for its links, and the rows that are on it."""
    page = page_of(request, range(len(rows)), size)
    return page, rows[(page.number - 1) * size : page.number * size]


def form_page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    """Render a form that is new, or that has come back with a fault."""
    return render(request, template, context, status=422 if request.method == "POST" else 200)


def game_page(
    request: HttpRequest, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    """Render a page about one game."""
    scope = scope_of(request)
    common = {"game": scope.game, "decimals": scope.game.system.decimals}
    return render(request, template, common | context, status=status)
