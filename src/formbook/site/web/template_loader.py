"""Django's cached loader, whose templates also remember where their blocks are.

Django would search the whole of `base.html` for them, each time that a page extends it.
"""

from functools import cache
from typing import Any

from django.template import Template
from django.template.base import NodeList
from django.template.loaders import cached


class _SearchedOnce(NodeList):
    def __init__(self, nodes: NodeList) -> None:
        super().__init__(nodes)
        self.get_nodes_by_type = cache(nodes.get_nodes_by_type)  # type: ignore[assignment, method-assign]


class Loader(cached.Loader):
    def get_template(self, template_name: str, skip: Any = None) -> Template:
        template = super().get_template(template_name, skip)
        if not isinstance(template.nodelist, _SearchedOnce):
            template.nodelist = _SearchedOnce(template.nodelist)
        return template
