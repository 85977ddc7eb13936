"""Our handler is started for what command hooks match, and outlasts the longest of them."""

import pytest

from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.repo.command_events import needs
from ccsetup.repo.target import CUSTOM, SETTINGS


def ours(repo):
    found = [each for each in handlers(repo.settings) if each.is_ours]
    return {each.event: (each.matcher, each.fields["timeout"]) for each in found}


@pytest.mark.parametrize(
    ("event", "matchers", "matches"),
    [
        ("PreToolUse", ["Write|Edit", "Bash, Edit"], ["Bash", "Edit", "Write"]),
        ("PreToolUse", ["^(Edit|Write)$", "^Bash$"], ["Bash", "Edit", "Write"]),
        ("PreToolUse", ["mcp__github__.*|Read"], ["Read", "mcp__github__.*"]),
        ("PreToolUse", ["Task"], ["Agent", "Task"]),
        ("PreToolUse", ["Bash", ""], []),
        ("PreToolUse", ["Bash", "*"], []),
        ("PreToolUse", ["Bash", "mcp__.*__write"], []),
        ("SessionStart", ["startup"], []),
        ("FileChanged", [".env|.envrc", ""], [".*", ".env", ".envrc"]),
    ],
)
def test_what_starts_our_handler(event, matchers, matches):
    hooks = [Definition({"event": event, "matcher": each, "command": "true"}) for each in matchers]
    assert needs(hooks)[event]["matches"] == matches


def test_both_routes_keep_the_wiring_and_raise_a_short_timeout(repo, template):
    repo.new("", template=template)
    edits = {"event": "PostToolUse", "matcher": "Write|Edit", "timeout": 200, "command": "true"}
    repo.write(f"{CUSTOM}edits.hook.json", edits)
    repo.write(f"{CUSTOM}task.hook.json", {"event": "TaskCompleted", "command": "true"})
    repo.run("restore")
    assert ours(repo) == {"PostToolUse": ("Edit|Write", 290), "TaskCompleted": ("", 630)}
    assert "custom_events" not in repo.answers

    repo.replace(SETTINGS, "630", "900")
    repo.replace(SETTINGS, "290", "100")
    assert "too short" in repo.run("status", "--check", "--offline", status=1).out
    repo.run("restore")
    assert ours(repo) == {"PostToolUse": ("Edit|Write", 290), "TaskCompleted": ("", 900)}

    template.change_catalog(lambda catalog: catalog["timeouts"].update(PostToolUse=120))
    repo.commit().copier("update")
    assert ours(repo) == {"PostToolUse": ("Edit|Write", 320), "TaskCompleted": ("", 900)}
    repo.run("status", "--check")
