"""The scripted model, speaking the Chat Completions API."""

import json
from collections.abc import Iterator
from uuid import uuid4

from ccsetup.agents.claude.model import Event, Say, ScriptedModel, Use
from ccsetup.agents.copilot.tools import translated


class ChatModel(ScriptedModel):
    path = "/v1/chat/completions"

    def events(self, step: Say | Use, model: str) -> Iterator[Event]:
        delta: Event = {"role": "assistant"}
        if isinstance(step, Use):
            delta["tool_calls"] = [_tool_call(translated(step))]
            finish_reason = "tool_calls"
        else:
            delta["content"] = step.text
            finish_reason = "stop"
        yield {
            "id": f"chatcmpl-{uuid4().hex}",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}],
            "usage": {
                "prompt_tokens": step.tokens,
                "completion_tokens": 1,
                "total_tokens": step.tokens + 1,
            },
        }

    def encoded(self, events: Iterator[Event]) -> Iterator[str]:
        for event in events:
            yield f"data: {json.dumps(event)}\n\n"
        yield "data: [DONE]\n\n"


def _tool_call(step: Use) -> Event:
    function = {"name": step.tool, "arguments": json.dumps(step.input)}
    return {"index": 0, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
