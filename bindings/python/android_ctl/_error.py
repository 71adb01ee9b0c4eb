"""The base of every exception."""

import contextlib
from collections.abc import Iterator
from typing import Any, ClassVar

from .results import Code, Evidence, Risk


class AndroidCtlError(Exception):
    """A failure. `android_ctl.errors` has a subclass for each `code`."""

    # For pytest, which would take `TestsFailedError` for a class of tests.
    __test__ = False

    code: ClassVar[Code]
    """What kind of thing went wrong. Codes are stable; messages are not."""
    message: str = ""
    """The cause, in one line."""
    hint: str | None = None
    """The next step to take, when there is one."""
    details: dict[str, Any]
    """Facts about the failure, such as `candidates` for an ambiguous selector."""
    risk: Risk | None = None
    """The risk at which the gate judged the call."""
    evidence: Evidence
    """Where the failure came from, and what the call had cost."""


@contextlib.contextmanager
def noting(note: str) -> Iterator[None]:
    """Start the text of a failure with the caller's own words, if there are any."""
    __tracebackhide__ = True
    try:
        yield
    except AndroidCtlError as error:
        error.args = (f"{note}\n{error}",) if note else error.args
        raise
