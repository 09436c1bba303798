"""Errors that are meant for the operator. Their text gives the cause, what is safe, and the fix."""


class CosError(Exception):
    """A problem was found. The text never quotes mail or a secret, so it may be shown and stored."""

    exit_status = 1

    def __init__(self, text: str, code: str = "error") -> None:
        super().__init__(text)
        self.code = code


class InputError(CosError):
    """Bad usage or input. Nothing was changed."""

    exit_status = 2
