"""Awaited calls to the native module."""

import asyncio
import inspect
from collections.abc import Mapping
from typing import Any, Generic, Self

from .. import _protocol
from .._native import Connection, Job
from .._options import AsyncApprover
from .._outcome import Outcome
from .._protocol import Message, R
from .._record import Record
from ..errors import CancelledError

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
        return Stream(self, job if (await self.next(job))["kind"] == "begun" else None, item)


class Stream(Generic[R]):
    """Log lines or events, as they come. Nothing is missed from when it was returned until it is closed or dropped."""

    def __init__(self, link: Link, job: Job | None, item: type[R]) -> None:
        self._link, self._job, self._item = link, job, item

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> R:
        try:
            while self._job and (message := await self._link.next(self._job))["kind"] == "update":
                if message["update"]["type"] != "progress":
                    return _protocol.item(message, self._item)
        except BaseException as error:
            was_closed, self._job = self._job is None, None
            if not (was_closed and isinstance(error, CancelledError)):
                raise
        self._job = None
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Stop it. An iteration in another task ends."""
        job, self._job = self._job, None
        if job:
            job.cancel()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
