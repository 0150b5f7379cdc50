"""The real Claude Code client, playing scripted calls from a loopback mock of the Messages API.

The client executes whatever it permits, so scripts hold harmless calls only. It gets a scratch
HOME and an environment built from nothing.
"""

import json
import os
import re
import subprocess
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

from .world import SYSTEM_PATH

BUNDLED = Path(find_spec("claude_agent_sdk").origin).parent / "_bundled/claude"
CLIENT = os.environ.get("PERMHOOKS_TEST_CLIENT", str(BUNDLED))  # to try another version
USAGE = {"input_tokens": 100, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 30}


@dataclass
class Played:
    id: str
    name: str
    input: dict
    text: str | None = None
    failed: bool | None = None
    prompted: bool = False


def bash(command):
    return {"name": "Bash", "input": {"command": command}}


class Mock(ThreadingHTTPServer):
    """A step is a call, or a list of calls in one message. An Agent call has "steps" of its own."""

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls, self.scripts, self.requests = {}, [], []
        self.prompt = self.add(steps)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, steps):
        self.scripts.append(script := [])
        prompt = f"[script {len(self.scripts) - 1}]"
        for step in steps:
            script.append([])
            for spec in step if isinstance(step, list) else [step]:
                call = Played(f"toolu_{os.urandom(8).hex()}", spec["name"], dict(spec["input"]))
                self.calls[call.id] = call
                script[-1].append(call)
                if "steps" in spec:
                    call.input["prompt"] = self.add(spec["steps"])
        return prompt

    def env(self, world):
        (world.home / "scratch").mkdir(exist_ok=True)
        return {
            "PATH": SYSTEM_PATH,
            "HOME": str(world.home),
            "SHELL": "/bin/bash",
            "TMPDIR": str(world.home / "scratch"),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def next_calls(self, request):
        self.requests.append(json.dumps(messages := request.get("messages", [])))
        for block in (b for m in messages if isinstance(m["content"], list) for b in m["content"]):
            if call := self.calls.get(block.get("tool_use_id")):
                content = block.get("content", "")
                call.text = content if isinstance(content, str) else json.dumps(content)
                call.failed = bool(block.get("is_error"))
        tag = re.search(r"\[script (\d+)\]", json.dumps(messages[:1]))
        script = self.scripts[int(tag[1])] if tag and request.get("tools") else []
        return script.pop(0) if script else []


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.partition("?")[0].endswith("/v1/messages"):
            self.reply("application/json", json.dumps(USAGE))
            return
        message = {"id": f"msg_{os.urandom(8).hex()}", "type": "message", "role": "assistant"}
        message |= {"model": request["model"], "content": [], "usage": USAGE | {"output_tokens": 1}}
        if request.get("stream"):
            events = stream(message, self.server.next_calls(request))
            self.reply(
                "text/event-stream",
                "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events),
            )
        else:
            answer = {"content": [{"type": "text", "text": "ok"}], "stop_reason": "end_turn"}
            self.reply("application/json", json.dumps(message | answer))

    def reply(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())


def stream(message, calls):
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"})]
    for call in calls:
        start = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(call.input)}))
    yield {"type": "message_start", "message": message}
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if calls else "end_turn"
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": reason},
        "usage": {"output_tokens": 50},
    }
    yield {"type": "message_stop"}


def drive(world, steps, answers=(), mode="acceptEdits", folder=".", prompt="", args=()):
    """The mock, after the run. `answers` are the user's to each prompt in turn; then it is no."""
    argv = [
        CLIENT,
        "-p",
        "--verbose",
        "--permission-mode",
        mode,
        "--permission-prompt-tool",
        "stdio",
        *args,
    ]
    argv += ["--input-format", "stream-json", "--output-format", "stream-json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    answers = list(answers)
    with (
        Mock(steps) as mock,
        subprocess.Popen(argv, cwd=world.project / folder, env=mock.env(world), **pipes) as client,
    ):
        watchdog = threading.Timer(120, client.kill)
        watchdog.start()
        message = {"role": "user", "content": f"{mock.prompt} {prompt}"}
        print(json.dumps({"type": "user", "message": message}), file=client.stdin)
        for event in (json.loads(line) for line in client.stdout if line.startswith("{")):
            if event["type"] == "result":
                client.stdin.close()
            elif event["type"] == "control_request" and not client.stdin.closed:
                mock.calls[event["request"]["tool_use_id"]].prompted = True
                print(
                    json.dumps(respond(event, answers.pop(0) if answers else "deny")),
                    file=client.stdin,
                )
        watchdog.cancel()
    assert client.returncode == 0
    return mock


def respond(event, behavior):
    answer = {"behavior": behavior, "updatedInput": event["request"]["input"], "message": "No."}
    response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
    return {"type": "control_response", "response": response}


def play(world, steps, **options):
    return list(drive(world, steps, **options).calls.values())
