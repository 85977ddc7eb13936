"""Tries each route to the model in Claude Code, in a scratch copy that is set up as the target."""

import json
import shutil
import tempfile
from pathlib import Path

from ccsetup.agents.claude.driver import Claude
from ccsetup.doctor.routes import (
    Level,
    Route,
    State,
    is_trusted,
    levels_of,
    routes_of,
    why_not_loaded,
)
from ccsetup.repo.target import MODULE, Target
from ccsetup.selftest import secret_probe
from ccsetup.selftest.cases import Setup
from ccsetup.selftest.scratch import Scratch

_SWITCHES = ("module", "prompts", "failed-commands")
_REFUSAL = "ccsetup did not send this prompt"
_LEAKED = "the secret got through; this Claude Code may be too old to load a hooks module"
_UNTRIED = "not proved: the text never reached the model, with or without its secret"


def try_routes(target: Target, binary: Path) -> list[State]:
    expected = routes_of(target)
    if all(state.why_open for state in expected):
        return expected
    levels = [level for level in levels_of(target) if level.install.is_on("redact")]
    level = min(levels, key=lambda each: bool(why_not_loaded(each)))
    options = {name: any(each.has(name) for each in levels) for name in _SWITCHES}
    known = {name: on for name, on in options.items() if level.knows(name)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Scratch(Path(folder).resolve(), level.target, level.install, with_others=False)
        _copy_module(level, scratch)
        variables = {"CCSETUP_STATE_DIR": str(scratch.state)}
        with scratch.prepared("redact", Setup(known)):
            turn = secret_probe.play(Claude(binary, scratch.home, scratch.project, variables))
    sent = json.dumps(turn.requests)
    if _REFUSAL in turn.printed:  # The route was taken, and ended there.
        sent += secret_probe.mark(Route.MENTIONED_FILE)
    return [_observed(state, sent) for state in expected]


def _copy_module(level: Level, scratch: Scratch) -> None:
    """No other skill comes along, since the copy may be trusted."""
    target = level.target
    shutil.rmtree(scratch.project / ".claude/skills", ignore_errors=True)
    if target.path(MODULE).is_dir():
        shutil.copytree(target.path(MODULE), scratch.claude_dir / MODULE.removeprefix(".claude/"))
    if is_trusted(target.root):
        projects = {scratch.project.as_posix(): {"hasTrustDialogAccepted": True}}
        (scratch.home / ".claude/.claude.json").write_text(json.dumps({"projects": projects}))


def _observed(expected: State, sent: str) -> State:
    route = expected.route
    if secret_probe.secret(route) in sent:
        return State(route, expected.why_open or _LEAKED)
    if secret_probe.mark(route) not in sent:
        return State(route, expected.why_open or _UNTRIED)
    return State(route)
