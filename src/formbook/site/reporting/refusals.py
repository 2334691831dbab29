"""Why a change to the ledger was not made. Each kind has its HTTP status."""

from formbook.errors import InputError


class RefusalError(InputError):
    """`field` names the part of the request that is at fault, if one is."""

    status = 422

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class NotAllowedError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409


class TooManyError(RefusalError):
    status = 429
