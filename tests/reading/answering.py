"""Answering the reader's questions as someone would who knows what the file means."""

import formbook as fb


def readings(read, most=3, **options):
    """Each way to read a source within so many answers: the answers' texts, and the matches."""
    level = [((), options)]
    for _ in range(most + 1):
        further = []
        for texts, keywords in level:
            try:
                yield texts, read(**keywords)
            except fb.Ambiguous as doubt:
                further += [((*texts, answer.text), answer.options) for answer in doubt.answers]
            except fb.InputError:
                if not texts:
                    raise
        level = further
