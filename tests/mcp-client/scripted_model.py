"""A model that makes the calls of a generator, over Anthropic's Messages and OpenAI's Responses, both streamed."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def anthropic_events(call, number):
    message = {"id": f"m{number}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    if call:
        name = call[0] if call[0] == "ToolSearch" else f"mcp__android__{call[0]}"
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(call, number):
    if call:
        item = {"type": "function_call", "call_id": f"call_{number}", "namespace": "mcp__android"}
        item |= {"name": call[0], "arguments": json.dumps(call[1])}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}"}},
    ]


def last_result(request):
    blocks = [b for m in request.get("messages", []) if isinstance(m["content"], list) for b in m["content"]]
    results = [block["content"] for block in blocks if block["type"] == "tool_result"]
    results += [item["output"] for item in request.get("input", []) if item.get("type") == "function_call_output"]
    return json.dumps(results[-1], ensure_ascii=False) if results else None


class ScriptedModel(ThreadingHTTPServer):
    """`script` yields a tool's name and arguments, and is sent what the client says came of them."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.calls, self.has_started, self.ending = script, 0, False, None
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request):
        # A client asks other things too, such as for a title.
        if self.ending or "mcp__android" not in json.dumps(request):
            return None
        self.calls += 1
        # Claude Code gives only the names of a server's tools until the model asks for more.
        if "mcp__android" not in json.dumps(request["tools"]):
            assert self.calls == 1
            return "ToolSearch", {
                "query": "select:" + ",".join(set(re.findall(r"mcp__android__[a-z_]+", json.dumps(request))))
            }
        try:
            result, self.has_started = last_result(request) if self.has_started else None, True
            return self.script.send(result)
        except Exception as ending:
            self.ending = ending


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        write = openai_events if "responses" in self.path else anthropic_events
        events = write(self.server.next_call(request), self.server.calls)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {it['type']}\ndata: {json.dumps(it)}\n\n" for it in events).encode())

    def log_message(self, *_):
        pass
