from django import template

from formbook.site.backups.second_folder import last_copy

register = template.Library()
register.simple_tag(last_copy)
