"""For a monitor or a load balancer."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.site.ledger.models import Counter


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Counter.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", 503)
    return HttpResponse("ok\n", "text/plain")
