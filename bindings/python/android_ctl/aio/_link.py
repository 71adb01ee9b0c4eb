"""Awaited calls to the native module."""

import asyncio
import inspect
from collections.abc import Mapping
from typing import Any, Self

from .. import _protocol
from .._native import Connection, Job
from .._options import AsyncApprover
from .._outcome import Outcome
from .._protocol import Message, R
from .._record import Record
from .._stream import StreamBase

__tracebackhide__ = True


def _next_of(job: Job) -> "asyncio.Future[tuple[str, bytes | None]]":
    loop = asyncio.get_running_loop()
    future: asyncio.Future[tuple[str, bytes | None]] = loop.create_future()

    def settle(raw: tuple[str, bytes | None]) -> None:
        if not future.done():
            future.set_result(raw)

    job.next_then(lambda raw: loop.call_soon_threadsafe(settle, raw))
    return future


class Link:
    def __init__(self, connection: Connection, approver: AsyncApprover | None) -> None:
        self._connection = connection
        self._approver = approver

    async def request(self, request: object) -> Message:
        return await self.next(self._connection.start(_protocol.encode(request)))

    async def next(self, job: Job) -> Message:
        try:
            message = _protocol.decode(await _next_of(job))
            while message["kind"] == "question":
                message = await self._next_after(job, message)
        except BaseException:
            job.cancel()
            raise
        return message

    async def _next_after(self, job: Job, question: Message) -> Message:
        """The call goes on while a person is asked, so that the question can lapse."""
        following, asking = _next_of(job), asyncio.create_task(self._ask(job, question))
        try:
            either: list[asyncio.Future[Any]] = [following, asking]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if asking.done():
                asking.result()
            return _protocol.decode(await following)
        finally:
            asking.cancel()

    async def _ask(self, job: Job, message: Message) -> None:
        question = _protocol.question(message)
        said = self._approver is not None and self._approver(question)
        _protocol.answer(job, question, await said if inspect.isawaitable(said) else said)

    async def call(
        self,
        name: str,
        result: type[Record] | None,
        arguments: Mapping[str, object],
        timeout: float | None,
        reason: str | None = None,
        **how: bool,
    ) -> Outcome[Any]:
        return _protocol.outcome(await self.request(_protocol.call(name, arguments, timeout, reason, **how)), result)

    async def stream(
        self, name: str, item: type[R], arguments: Mapping[str, object], timeout: float | None
    ) -> "Stream[R]":
        job = self._connection.start(_protocol.encode(_protocol.call(name, arguments, timeout, None, stream=True)))
        return Stream(job, item, has_ended=(await self.next(job))["kind"] != "begun")


class Stream(StreamBase[R]):
    """Log lines or events, as they come, from when it was returned.

    A read that is interrupted loses nothing. Once it is closed, reading raises `CancelledError`.
    """

    _asked: "asyncio.Future[tuple[str, bytes | None]] | None" = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> R:
        while not self._has_ended:
            # It outlives a read that is cancelled, and the next read takes its message.
            asked = self._asked = self._asked or _next_of(self._job)
            raw = await asyncio.shield(asked)
            if self._asked is asked:
                self._asked = None
                if (item := self._take(raw)) is not None:
                    return item
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Stop it at once, and discard what has not been read."""
        self._job.cancel()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
