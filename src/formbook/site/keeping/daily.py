from threading import Event


def back_up_daily(stop: Event) -> None:
    pass
