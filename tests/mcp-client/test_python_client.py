"""The server as the official Python client sees it, on the virtual phone."""

import os
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

BINARY = str(Path(os.environ.get("ANDROID_CTL_TEST_BINARY", "target/debug/android-ctl")).resolve())
MODERN = "2026-07-28"
WAYS = [("stdio", "legacy"), ("stdio", MODERN), ("http", "legacy"), ("http", MODERN), ("sse", "legacy")]
DARK = {"mode": "on", "reason": "to check contrast"}
YES = types.ElicitResult(action="accept", content={"allow": "once"})
NO = types.ElicitResult(action="accept", content={"allow": "no"})

pytestmark = pytest.mark.anyio


@dataclass
class Server:
    transport: str
    mode: str
    environment: dict[str, str]

    def run(self, *words: str) -> str:
        return subprocess.check_output([BINARY, *words], env=self.environment, text=True).strip()

    def is_dark(self) -> bool:
        return "Night mode: yes" in self.run("shell", "cmd uimode night")

    @contextmanager
    def listening(self) -> Iterator[str]:
        command = [BINARY, "mcp", "--http", "0"]
        with subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process.stderr.readline().split()[-1]
            finally:
                process.terminate()

    @asynccontextmanager
    async def client(self, person=None) -> AsyncIterator[Client]:
        async with AsyncExitStack() as stack:
            stack.enter_context(anyio.fail_after(120))
            if self.transport == "stdio":
                way = StdioServerParameters(command=BINARY, args=["mcp"], env=self.environment)
            else:
                url = stack.enter_context(self.listening())
                headers = {"Authorization": f"Bearer {self.run('serve', 'token')}"}
                http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=None))
                old = url.removesuffix("/mcp") + "/sse"
                is_sse = self.transport == "sse"
                way = sse_client(old, headers) if is_sse else streamable_http_client(url, http_client=http)
            yield await stack.enter_async_context(Client(way, mode=self.mode, elicitation_callback=person))


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(params=WAYS, ids="-".join)
def server(request: pytest.FixtureRequest, tmp_path: Path) -> Server:
    return Server(*request.param, {"ANDROID_CTL_HOME": str(tmp_path), "ANDROID_CTL_DEVICE": "virtual"})


def scripted(*replies: types.ElicitResult):
    """A person who gives these replies in turn, and the prompts that they saw."""
    prompts: list[str] = []

    async def person(_context, form):
        prompts.append(form.message)
        return replies[len(prompts) - 1]

    return person, prompts


async def text(client: Client, tool: str, arguments: dict, **options) -> str:
    result = await client.call_tool(tool, arguments, **options)
    assert result.is_error == result.content[0].text.startswith("error (")
    return result.content[0].text


async def test_tools_progress_resources_and_prompts(server: Server) -> None:
    heard = []

    async def hear(done, total, _message):
        heard.append((done, total))

    async with server.client() as client:
        assert "batch" in [tool.name for tool in (await client.list_tools()).tools]
        steps = ['tap {"target": "Shop"}', 'fill {"target": "Email", "text": "a@example.com"}']
        assert (await text(client, "batch", {"steps": steps}, progress_callback=hear)).startswith("verified: 2 of 2")
        assert (await client.call_tool("screenshot")).content[1].mime_type == "image/jpeg"
        assert "virtual" in (await client.read_resource("android-ctl://devices")).contents[0].text
        prompt = await client.get_prompt("walk_through_screen", {"goal": "sign in"})
        assert '"sign in"' in prompt.messages[0].content.text
    assert heard == [(1, 2), (2, 2)]
    assert "a@example.com" in server.run("screen")


async def test_a_cancelled_call_frees_the_device(server: Server) -> None:
    server.environment["ANDROID_CTL_TIMEOUT"] = "1h"
    async with server.client() as client:
        with anyio.CancelScope() as call:

            async def cancel(*_):
                call.cancel()

            await client.call_tool("batch", {"steps": ["screen", 'tap {"target": "No"}']}, progress_callback=cancel)
        assert call.cancelled_caught
        assert (await text(client, "tap", {"target": "Shop"})).startswith("verified")


async def test_a_no_changes_nothing_and_a_yes_runs_what_was_shown(server: Server) -> None:
    person, prompts = scripted(NO, YES)
    async with server.client(person) as client:
        assert (await text(client, "set_dark_mode", DARK)).startswith("error (denied): the client declined")
        assert not server.is_dark()
        assert (await text(client, "set_dark_mode", DARK)).startswith("verified")
    assert server.is_dark()
    assert prompts[1].endswith('$ cmd uimode night yes\n  the caller\'s reason: "to check contrast"')


async def test_a_late_yes_changes_nothing(server: Server) -> None:
    async def person(*_):
        while '"verdict":"unanswered"' not in server.run("audit", "--json"):
            await anyio.sleep(0.02)
        return YES

    server.environment["ANDROID_CTL_APPROVAL_TIMEOUT"] = "1s"
    async with server.client(person) as client:
        assert (await text(client, "set_dark_mode", DARK)).startswith("error (approval_required): nobody answered")
    assert not server.is_dark()


async def test_a_yes_cannot_be_used_twice(server: Server) -> None:
    person, _ = scripted(YES, NO)
    async with server.client(person) as client:
        replay = {"input_responses": {"approval": YES}}
        if server.mode == MODERN:
            asked = await client.session.call_tool("set_dark_mode", DARK, allow_input_required=True)
            replay["request_state"] = asked.request_state
        assert (await text(client, "set_dark_mode", DARK, **replay)).startswith("verified")
        server.run("set-dark-mode", "off")
        if server.mode == MODERN:
            with pytest.raises(MCPError, match="already used"):
                await client.call_tool("set_dark_mode", DARK, **replay)
        else:
            assert (await text(client, "set_dark_mode", DARK, **replay)).startswith("error (denied)")
    assert not server.is_dark()


async def test_a_client_that_cannot_elicit_is_told_the_remedy(server: Server) -> None:
    async with server.client() as client:
        refusal = await text(client, "set_dark_mode", DARK)
    assert refusal.startswith("error (approval_required)")
    assert "android-ctl approvals" in refusal
    assert not server.is_dark()
