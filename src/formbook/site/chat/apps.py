from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "formbook.site.chat"

    def ready(self) -> None:
        from formbook.site.chat import queueing

        queueing.listen()
