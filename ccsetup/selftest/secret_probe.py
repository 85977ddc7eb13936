"""One conversation that sends a made-up secret of its own down each route to the model."""

import hashlib
import json
import sys
from pathlib import Path

from ccsetup.agents.claude.driver import Claude, Turn
from ccsetup.agents.claude.model import Use
from ccsetup.doctor.routes import Route

_SERVER = Path(__file__).with_name("failing_server.py")
_TOKEN_LENGTH = 36
_SKILL = ".claude/skills/ccsetup-probe/SKILL.md"
_WATCHED = "watched.txt"
_TOOLS = "Bash,Read,Write,Skill,Monitor,mcp__probe__fail"


def secret(route: Route) -> str:
    return "ghp" + "_" + hashlib.sha256(route.value.encode()).hexdigest()[:_TOKEN_LENGTH]


def mark(route: Route) -> str:
    """Stands beside the secret, and shows that the route was taken."""
    return f"by way of {route.value}"


def play(claude: Claude) -> Turn:
    """The mention has a conversation of its own, since a hook may refuse that prompt."""
    _plant(claude.cwd)
    server = {"command": sys.executable, "args": ["-I", str(_SERVER), _file(Route.MCP_ERROR)]}
    flags = ["--mcp-config", json.dumps({"mcpServers": {"probe": server}})]
    mention = claude.run(prompt=f"Look at @{_file(Route.MENTIONED_FILE)}")
    prompt = f"Look at {_line(Route.PROMPT)}"
    rest = claude.run(*_steps(claude.cwd), prompt=prompt, allow=_TOOLS, flags=flags)
    return Turn(mention.requests + rest.requests, mention.printed + rest.printed)


def _plant(project: Path) -> None:
    for route in Route:
        (project / _file(route)).write_text(f"{_line(route)}\n")
    skill = project / _SKILL
    skill.parent.mkdir(parents=True, exist_ok=True)
    skill.write_text(f"---\ndescription: A probe\n---\n!`{_show(Route.SKILL_COMMAND)}`\n")


def _steps(project: Path) -> list[Use]:
    watch = {"command": _show(Route.MONITOR), "description": "A probe", "timeout_ms": 5000}
    return [
        Use("Monitor", watch),
        Use("Write", {"file_path": str(project / _WATCHED), "content": "Nothing yet.\n"}),
        _bash(_show(Route.TOOL_OUTPUT)),
        _bash(f"{_show(Route.FAILED_COMMAND)}; exit 3"),
        _bash(f"trap true EXIT; {_show(Route.LATER_TRAP)}; exit 3"),
        _bash(f"{_show(Route.KILLED_COMMAND)}; kill -KILL $$"),
        _bash(f"{_show(Route.CHANGED_FILE)} >> {_WATCHED}"),
        Use("Skill", {"skill": "ccsetup-probe"}),
        Use("mcp__probe__fail", {}),
    ]


def _bash(command: str) -> Use:
    return Use("Bash", {"command": command})


def _show(route: Route) -> str:
    return f"cat {_file(route)}"


def _file(route: Route) -> str:
    return f"probe-{route.value}.txt"


def _line(route: Route) -> str:
    return f"{secret(route)} {mark(route)}"
