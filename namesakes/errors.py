"""The errors that users can cause. Their messages are shown as they are."""


class NamesakesError(Exception):
    """The request could not be carried out; the message names the cause in one line."""


class BadRequest(NamesakesError, ValueError):
    """An argument is malformed or past a limit."""


class NotFound(NamesakesError, LookupError):
    """No such index, document, entity or file."""


class Busy(NamesakesError):
    """Another process is writing to the index."""
