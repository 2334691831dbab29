from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "formbook.site.events"

    def ready(self) -> None:
        from formbook.site.events.settling import follow_ledger
        from formbook.site.ledger.writer import appended

        appended.connect(follow_ledger)
