import json
import re

from ccsetup.repo.target import TUNING
from support import CCSETUP, GUARD, HOOK_CATALOG
from support.terminal import CTRL_C, DOWN, ENTER, SPACE, Terminal


def wizard(repo, **env):
    return Terminal([*CCSETUP, "new", "--template", repo.template.root], repo.root, **env)


def ticking(hook):
    return [*[DOWN] * list(HOOK_CATALOG["hooks"]).index(hook), SPACE]


def test_it_looks_asks_shows_and_writes(repo):
    repo.write("pyproject.toml", "[tool.ruff.format]\n[tool.pytest.ini_options]\n")
    terminal = wizard(repo).at("Carry the thread")
    assert "Formatters: ruff" in terminal.text
    assert all(hook["summary"] in terminal.text for hook in HOOK_CATALOG["hooks"].values())
    terminal.at("Which hooks?", *ticking("handoff"), ENTER)
    terminal.at("Run `pytest -q` before Claude ends a turn?", "y", ENTER)
    terminal.at("Write these?")
    assert "added   .claude/settings.json" in terminal.text
    assert terminal.text.count("added   ") == 7  # One line for each of our folders.
    assert not (repo / ".claude").exists()
    assert terminal.at("Write these?", ENTER).at("Next:").finish() == 0
    assert {"format-check", "guard", "handoff"} <= set(repo.answers["hooks"])
    assert json.loads(repo.read(TUNING))["stop-check"] == {"command": "pytest -q"}


def test_a_set_up_command_is_proposed_from_the_lock_files(repo):
    repo.write("uv.lock", "")
    repo.write("package-lock.json", "{}")
    terminal = wizard(repo).at("Which hooks?", *ticking("session-start"), ENTER)
    terminal.at("Run `uv sync && npm ci` when a cloud session starts?", ENTER)
    assert terminal.at("Write these?", ENTER).finish() == 0
    assert json.loads(repo.read(TUNING))["session-start"] == {"setup": "uv sync && npm ci"}


def test_declining_writes_nothing_and_no_color_is_honoured(repo):
    terminal = wizard(repo, NO_COLOR="1").at("Which hooks?", ENTER).at("Write these?", "n", ENTER)
    assert terminal.at("Nothing was changed.").finish() == 0
    assert "before Claude ends a turn?" not in terminal.text
    assert not re.search(rb"\x1b\[(?:\d+;)*(?:3\d|9\d)[;m]", terminal.raw)
    assert repo.snapshot() == {}


def test_ctrl_c_writes_nothing(repo):
    terminal = wizard(repo).at("Which hooks?", CTRL_C)
    assert terminal.finish() == 130
    assert "Traceback" not in terminal.text
    assert repo.snapshot() == {}


def test_update_offers_a_way_on_from_a_conflict(repo, template):
    repo.new("guard", template=template).write(GUARD, "# Mine.\n" + repo.read(GUARD))
    template.fix()
    terminal = Terminal([*CCSETUP, "update"], repo.root).at("How should the update", DOWN, ENTER)
    assert terminal.finish() == 0
    assert "# A fix." in terminal.text
    assert repo.read(GUARD).startswith('# Mine.\n"""')
