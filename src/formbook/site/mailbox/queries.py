from formbook.site.clubs.roles import Actor


def letters_waiting(actor: Actor) -> int:
    return 0
