"""A stand-in for the Messages API that plays a script and keeps what it was sent."""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, ClassVar
from uuid import uuid4

Request = dict[str, Any]  # The JSON body of a call to the Messages API.
Event = dict[str, Any]  # One piece of a streamed answer.
_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Say:
    """End the turn. `tokens` is the input usage to report."""

    text: str = "Done."
    tokens: int = 10


@dataclass(frozen=True)
class Use:
    """Have Claude Code run a tool."""

    tool: str
    input: dict[str, Any]
    tokens: int = 10


# A function chooses its step from the request, to act on what an earlier step returned.
Step = Say | Use | Callable[[Request], Say | Use]


@dataclass
class ScriptedModel:
    path: ClassVar[str] = "/v1/messages"
    steps: deque[Step]
    requests: list[Request] = field(default_factory=list)

    def answer(self, request: Request) -> Iterator[Event]:
        step: Step = Say()
        if request.get("tools"):  # Side requests, such as for a title, offer no tools.
            self.requests.append(request)
            if self.steps:
                step = self.steps.popleft()
        if callable(step):
            step = step(request)
        return self.events(step, request.get("model", ""))

    def events(self, step: Say | Use, model: str) -> Iterator[Event]:
        return _stream(step, model)

    def encoded(self, events: Iterator[Event]) -> Iterator[str]:
        for event in events:
            yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Serve on a free loopback port, and yield the base URL."""
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if self.path.partition("?")[0] != model.path:
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for text in model.encoded(model.answer(json.loads(body))):
                    self.wfile.write(text.encode())

            def log_message(self, format: str, *args: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(
                target=server.serve_forever, args=(_POLL_SECONDS,), daemon=True
            ).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()


def _stream(step: Say | Use, model: str) -> Iterator[Event]:
    block: dict[str, Any]
    if isinstance(step, Use):
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}
        stop_reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": step.text}
        stop_reason = "end_turn"
    usage = {"input_tokens": step.tokens, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": {**message, "model": model, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}
