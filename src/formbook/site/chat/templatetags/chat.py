from django import template
from django.db.models import QuerySet

from formbook.site.chat.models import Group
from formbook.site.web.scope import Scope

register = template.Library()


@register.simple_tag
def failing_groups(scope: Scope) -> QuerySet[Group]:
    return Group.objects.filter(club__in=scope.clubs_run).exclude(fault="").select_related("club")
