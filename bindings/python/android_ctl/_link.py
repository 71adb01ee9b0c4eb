"""Blocking calls to the native module."""

from collections.abc import Mapping
from typing import Any, Self

from . import _protocol
from ._native import Connection, Job
from ._options import Approver
from ._outcome import Outcome
from ._protocol import Message, R
from ._record import Record
from ._stream import StreamBase

__tracebackhide__ = True


class Link:
    def __init__(self, connection: Connection, approver: Approver | None) -> None:
        self._connection = connection
        self._approver = approver

    def request(self, request: object) -> Message:
        return self.next(self._connection.start(_protocol.encode(request)))

    def next(self, job: Job) -> Message:
        try:
            while (message := _protocol.decode(job.wait()))["kind"] == "question":
                question = _protocol.question(message)
                _protocol.answer(job, question, self._approver is not None and self._approver(question))
        except BaseException:
            # The traceback keeps the job alive.
            job.cancel()
            raise
        return message

    def call(
        self,
        name: str,
        result: type[Record] | None,
        arguments: Mapping[str, object],
        timeout: float | None,
        reason: str | None = None,
        **how: bool,
    ) -> Outcome[Any]:
        return _protocol.outcome(self.request(_protocol.call(name, arguments, timeout, reason, **how)), result)

    def stream(self, name: str, item: type[R], arguments: Mapping[str, object], timeout: float | None) -> "Stream[R]":
        job = self._connection.start(_protocol.encode(_protocol.call(name, arguments, timeout, None, stream=True)))
        return Stream(job, item, has_ended=self.next(job)["kind"] != "begun")


class Stream(StreamBase[R]):
    """Log lines or events, as they come, from when it was returned.

    A read that is interrupted loses nothing. Once it is closed, reading raises `CancelledError`.
    """

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> R:
        while not self._has_ended:
            if (item := self._take(self._job.wait())) is not None:
                return item
        raise StopIteration

    def close(self) -> None:
        """Stop it at once, and discard what has not been read."""
        self._job.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
