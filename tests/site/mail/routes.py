CALLS = []


def furnish(club):
    return {}
