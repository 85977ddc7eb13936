"""Runs one turn of Copilot CLI with no account, and reports what the model was sent."""

from ccsetup.agents.claude.driver import Agent, Turn, text_of
from ccsetup.agents.copilot.model import ChatModel
from ccsetup.agents.copilot.tools import denied_permissions
from ccsetup.base import cache


class ChatTurn(Turn):
    @property
    def results(self) -> list[str]:
        messages = self.requests[-1]["messages"] if self.requests else []
        return [text_of(each) for each in messages if each["role"] == "tool"]


class Copilot(Agent):
    name = "copilot"
    model_kind = ChatModel
    turn_kind = ChatTurn

    def permissions(self, allow: str) -> list[str]:
        denials = [f"--deny-tool={kind}" for kind in denied_permissions(allow.split(","))]
        return ["--allow-all-tools", *denials]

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
