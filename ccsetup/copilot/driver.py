"""Runs one turn of Copilot CLI with no account, and reports what the model was sent."""

from collections import deque
from collections.abc import Sequence

from ccsetup.base import cache
from ccsetup.claude.driver import USUAL_PROMPT, USUAL_TOOLS, Agent, Turn, text_of
from ccsetup.claude.model import Step
from ccsetup.copilot.model import ChatModel
from ccsetup.copilot.tools import denied_permissions


class ChatTurn(Turn):
    @property
    def results(self) -> list[str]:
        messages = self.requests[-1]["messages"] if self.requests else []
        return [text_of(each) for each in messages if each["role"] == "tool"]


class Copilot(Agent):
    name = "copilot"

    def run(
        self,
        *steps: Step,
        prompt: str = USUAL_PROMPT,
        allow: str = USUAL_TOOLS,
        flags: Sequence[str] = (),
    ) -> Turn:
        model = ChatModel(deque(steps))
        denials = [f"--deny-tool={kind}" for kind in denied_permissions(allow.split(","))]
        printed = self.converse(model, ["-p", prompt, "--allow-all-tools", *denials, *flags])
        return ChatTurn(model.requests, printed)

    def own_variables(self, url: str) -> dict[str, str]:
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "made-up-key",
            "COPILOT_MODEL": "scripted",
            # As in Claude Code. With less, it would compact in the middle of a scene.
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "200000",
            "COPILOT_ALLOW_ALL": "true",  # Trusts the folder, without which no hook is loaded.
            # The binary unpacks itself here, once.
            "XDG_CACHE_HOME": str(cache.place("copilot", "unpacked")),
        }
