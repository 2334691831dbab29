"""The template loader that `settings.TEMPLATES` names."""

from typing import Any

from django.template import Template
from django.template.loader_tags import BlockNode
from django.template.loaders import cached

from formbook.site.templating.compiler import speed_up


class Loader(cached.Loader):
    def get_template(self, *args: Any, **kwargs: Any) -> Template:
        template = super().get_template(*args, **kwargs)
        if "render" not in vars(template.nodelist):
            # A block is rendered by the template that this one extends.
            blocks: list[Any] = template.nodelist.get_nodes_by_type(BlockNode)
            for nodes in (*(block.nodelist for block in blocks), template.nodelist):
                speed_up(nodes, template.origin.name)
        return template
