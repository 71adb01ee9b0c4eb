"""What blocking and asyncio streams share."""

from typing import Generic

from . import _protocol
from ._native import Job
from ._protocol import R

__tracebackhide__ = True


class StreamBase(Generic[R]):
    def __init__(self, job: Job, item: type[R], has_ended: bool) -> None:
        self._job, self._item, self._has_ended = job, item, has_ended

    def finish(self) -> None:
        """Stop listening. Iteration gives what has come, and then ends; or raises, if `expect` was not met."""
        self._job.finish()

    def _take(self, raw: tuple[str, bytes | None]) -> R | None:
        message = _protocol.decode(raw)
        self._has_ended = message["kind"] == "done"
        if self._has_ended or message["update"]["type"] == "progress":
            return None
        return self._item._read(message["update"], message["text"].removesuffix("\n"))
