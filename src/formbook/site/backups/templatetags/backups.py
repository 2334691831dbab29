from typing import TYPE_CHECKING

from django import template

if TYPE_CHECKING:
    from formbook.site.backups.second_folder import LastCopy

register = template.Library()


@register.simple_tag
def last_copy() -> "LastCopy | None":
    # Django imports every library of tags to render any page, and this brings in Pydantic.
    from formbook.site.backups import second_folder

    return second_folder.last_copy()
