"""Runs formbook with its chat posts sent to a stand-in on loopback, and without their pauses.

python chatting.py ORIGIN -m formbook serve
"""

import runpy
import sys
from datetime import timedelta

import django


def main():
    origin, _, module, *sys.argv[1:] = sys.argv[1:]
    set_up = django.setup

    def set_up_and_redirect(**options):
        """The chat's modules can't be imported any sooner."""
        set_up(**options)
        from formbook.site.chat import models, queueing, services

        services.ORIGINS = dict.fromkeys(services.ORIGINS, origin)
        queueing.TIME_TO_UNDO = queueing.BETWEEN_RESULTS = timedelta()
        models.Post.FIRST_RETRY = models.Post.LONGEST_RETRY = timedelta()

    django.setup = set_up_and_redirect
    runpy.run_module(module, run_name="__main__")


if __name__ == "__main__":
    main()
