"""What the person who runs a refresh allows. None of it can come from the corpus, which a stranger may have edited."""

from pathlib import Path

from rubricary.model.value import Value

DEFAULT_TIMEOUT = 10.0


class Access(Value, frozen=True):
    """Each of `keys` is `ORIGIN=VARIABLE` or `ORIGIN=HEADER:VARIABLE`. `timeout` is the seconds for one request."""

    allow_private: bool = False
    ca_file: Path | None = None
    keys: tuple[str, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
