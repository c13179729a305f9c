"""The errors that Discord's REST API answers with."""

from enum import Enum


class Error(Enum):
    """Each is an HTTP status and one of Discord's JSON error codes."""

    UNAUTHORIZED = 401, 0
    UNKNOWN_ROUTE = 404, 0
    UNKNOWN_CHANNEL = 404, 10003
    UNKNOWN_MESSAGE = 404, 10008
    UNKNOWN_WEBHOOK = 404, 10015
    UNKNOWN_INTERACTION = 404, 10062
    ALREADY_ACKNOWLEDGED = 400, 40060
    MISSING_ACCESS = 403, 50001
    EMPTY_MESSAGE = 400, 50006
    MISSING_PERMISSIONS = 403, 50013
    INVALID_BODY = 400, 50035
    TOO_OLD_TO_EDIT = 429, 30046


class Rejected(Exception):
    """A request that Discord would turn down."""

    def __init__(self, error, detail=None):
        super().__init__(detail or error.name.replace("_", " ").capitalize())
        self.status, self.code = error.value
        self.request = None  # "METHOD /path", once the server has seen this go by

    def __repr__(self):
        return f"<{self.request}: {self.status} ({self.code}) {self}>"
