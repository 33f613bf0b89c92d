"""The failures of publishing that a caller may want to tell apart."""

from schemas.problems import RefusedError, UnavailableError


class NothingToPublishError(RefusedError):
    """No config has a row, and a dataset without one can't be loaded."""


class UnsendableError(RefusedError):
    """This version can never go out as it was built, though a later one may."""


class HubBusyError(UnavailableError):
    """The Hub asks us to wait. `retry_after` is its wait in seconds."""

    retry_after: float = 60.0


class ConflictError(UnavailableError):
    """Someone else changed the repository between our reading and our writing."""
