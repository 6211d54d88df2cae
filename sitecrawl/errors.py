"""Every error that a user can meet. Each message names the cause and the remedy."""


class SitecrawlError(Exception):
    """The work could not be done, and nothing was published."""

    exit_status = 1


class UsageError(SitecrawlError):
    """An option or argument is wrong."""

    exit_status = 2


class UnknownRunError(UsageError):
    """The snapshot does not hold the run that was named: it is too old, or belongs to another snapshot."""


class CrawlError(SitecrawlError):
    """The site refused us, could not be reached, or had nothing to publish."""


class CrashError(CrawlError):
    """The crawl's process was killed."""


class StorageError(SitecrawlError):
    """The output folder or its snapshot cannot be read or written."""


class ModelError(SitecrawlError):
    """A language model failed, or would take too many calls."""


class StoppedError(SitecrawlError):
    """A signal ended the work."""

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.exit_status = 128 + signal_number
