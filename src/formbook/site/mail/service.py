from threading import Event


def handle_mail(stop: Event) -> None:
    pass
