"""Blocking calls to the native module."""

from collections.abc import Mapping
from typing import Any, Generic, Self

from . import _protocol
from ._native import Connection, Job
from ._options import Approver
from ._outcome import Outcome
from ._protocol import Message, R
from ._record import Record
from .errors import CancelledError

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
        return Stream(self, job if self.next(job)["kind"] == "begun" else None, item)


class Stream(Generic[R]):
    """Log lines or events, as they come. Nothing is missed from when it was returned until it is closed or dropped."""

    def __init__(self, link: Link, job: Job | None, item: type[R]) -> None:
        self._link, self._job, self._item = link, job, item

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> R:
        try:
            while self._job and (message := self._link.next(self._job))["kind"] == "update":
                if message["update"]["type"] != "progress":
                    return _protocol.item(message, self._item)
        except BaseException as error:
            was_closed, self._job = self._job is None, None
            if not (was_closed and isinstance(error, CancelledError)):
                raise
        self._job = None
        raise StopIteration

    def close(self) -> None:
        """Stop it. An iteration on another thread ends."""
        job, self._job = self._job, None
        if job:
            job.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
