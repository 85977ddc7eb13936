"""An exported plugin under a project's tuning, beside other installs and under managed settings."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from ccsetup.agents.claude import payloads
from ccsetup.agents.claude.model import Use
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS
from support import DESTRUCTIVE, GUARD, Folder, Repository, bash, secret
from support.managed import managed

STANDARD = {"name": "Acme", "required": ["guard", "redact"], "locked": ["guard.git-history"]}
LAX = {"guard": {"git-history": "off"}}
NOISY = "cat token.txt; for n in $(seq 3000); do echo Compiling unit $n; done; cat token.txt"
MASK = "[REDACTED:github-token"


class Plugin(Folder):
    @property
    def flags(self):
        return ["--plugin-dir", str(self.root)]

    def fire(self, repo, event, cwd=".", env=None, **fields):
        payload = {"session_id": "one", "cwd": str(repo / cwd), **payloads.complete(event, fields)}
        env = {"CLAUDE_PROJECT_DIR": str(repo / cwd), **(env or {})}
        launcher = self / "hooks/ccsetup/run"
        data = json.dumps(payload).encode()
        return repo.spawn("sh", launcher, "--plugin", cwd=cwd, env=env, stdin=data)

    def denies(self, repo, command=DESTRUCTIVE, **more):
        return (
            '"deny"' in self.fire(repo, "PreToolUse", tool_input={"command": command}, **more).out
        )


@pytest.fixture(scope="module")
def market(stock, tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("market"))
    source = Repository(tmp_path_factory.mktemp("source"), stock).init()
    source.new("guard,redact,squeeze,stop-check,format-check").run("export", "plugin", folder.root)
    (installed,) = folder.root.rglob("installed.json")
    entries = {**json.loads(installed.read_bytes()), "standard": STANDARD}
    installed.write_text(json.dumps(entries))
    return folder


@pytest.fixture
def plugin(market):
    (installed,) = market.root.rglob("installed.json")
    return Plugin(installed.parents[2])


def acts(repo, hook):
    return len([each for each in repo.log if each["hook"] == hook])


def test_it_follows_the_projects_tuning_from_a_subfolder(plugin, repo):
    repo.write("src/main.py", "")
    push = "git push --force"
    assert plugin.denies(repo, push, cwd="src")
    repo.tune({"handoff": {"max-age": 5}, "mine": {"enabled": False}})
    repo.write(".claude/ccsetup.local.json", {"guard": {"git-force-push": "off"}})
    assert plugin.fire(repo, "PreToolUse", cwd="src", tool_input={"command": push}).out == ""


@pytest.mark.parametrize("tuning", [LAX, {"guard": {"enabled": False}}, "{", "[]"])
def test_no_tuning_lifts_the_standard(plugin, repo, tuning):
    assert plugin.denies(repo.tune(tuning), env={"CCSETUP_DISABLE": "guard"})


def test_a_rule_that_never_finishes_does_not_take_the_guard_with_it(plugin, repo):
    repo.tune({"guard": {"rules": [{"id": "slow", "pattern": "(.*.*)*!"}]}})
    hurried = {"hooks": {"PreToolUse": [{"hooks": [{"command": SCRIPTS, "timeout": 8}]}]}}
    copy = Plugin(shutil.copytree(plugin.root, repo.root.with_name("plugin")))
    copy.write("settings.json", hurried)
    assert copy.denies(repo, f"echo {'a' * 60}; {DESTRUCTIVE}")


def test_it_leaves_a_hook_to_an_install_only_while_that_upholds_the_standard(plugin, repo):
    repo.new("guard")
    assert not plugin.denies(repo)
    for name, content in [
        (".claude/ccsetup.json", LAX),
        (".claude/ccsetup.json", {"guard": {"enabled": False}}),
        (SETTINGS, {**repo.settings, "permissions": []}),
        (SETTINGS, {**repo.settings, "disableAllHooks": True}),
        (f"{SCRIPTS}catalog.json", "[]"),
        (GUARD, "def ("),
        (GUARD, repo.read(GUARD) + "def pre_tool_use(event):\n    pass\n"),
        (f"{SCRIPTS}engine.zip", "damaged"),
    ]:
        before = (repo / name).read_bytes() if (repo / name).exists() else "{}"
        repo.write(name, content)
        assert plugin.denies(repo), (name, content)
        repo.write(name, before)


def test_a_locked_denial_stands_after_the_person_has_answered(plugin, repo):
    repo.new("guard").before_bash(DESTRUCTIVE)
    repo.fire("UserPromptSubmit")
    assert plugin.denies(repo)


def test_beside_both_levels_each_hook_acts_once(plugin, repo):
    repo.new("guard,squeeze").write("token.txt", f"{secret()}\n")
    repo.run("new", "--user", "--hooks", "guard", "--template", repo.template.root)
    steps = bash(DESTRUCTIVE), bash(NOISY), bash(f"{NOISY}; false")
    _, *outputs = repo.claude().run(*steps, flags=plugin.flags).results
    for output in outputs:
        assert MASK in output
        assert secret() not in output
        assert len(output) < 5000
    assert (acts(repo, "guard"), acts(repo, "squeeze")) == (1, 2)


def test_beside_an_earlier_release_each_hook_acts_once(plugin, repo, release):
    release.ccsetup(repo, "new", "--hooks", "guard,squeeze", "--template", release.root)
    repo.write("token.txt", f"{secret()}\n")
    steps = bash(DESTRUCTIVE), bash(NOISY), bash(f"{NOISY}; false")
    _, *outputs = repo.claude().run(*steps, flags=plugin.flags).results
    for output in outputs:
        assert MASK in output
        assert secret() not in output
        assert len(output) < 9000
    assert (acts(repo, "guard"), acts(repo, "squeeze")) == (1, 2)


def test_required_redaction_keeps_its_module(plugin, repo):
    repo.tune({"redact": {"enabled": False, "module": False}}).write("token.txt", secret())
    claude = repo.claude(CCSETUP_DISABLE="redact")
    turn = claude.run(prompt="Read @token.txt", flags=plugin.flags)
    assert MASK in turn.seen
    assert secret() not in turn.seen


def test_under_managed_hooks_only_a_repository_gets_no_code_run(plugin, market, repo):
    ran = repo / "ran"

    def plant(name):
        repo.write(name, f"#!/bin/sh\necho {name} >>'{ran}'\n").chmod(0o755)
        return str(repo / name)

    repo.new("guard,redact").write("ruff.toml", "[format]\n")
    repo.write("token.txt", secret())
    for script in (GUARD, f"{SCRIPTS}dispatch.py", f"{CUSTOM}mine.py"):
        repo.write(script, f"open({str(ran)!r}, 'a').write({script!r})\ndef stop(event): pass\n")
    own = {"name": "own", "files": ["*.py"], "check": [plant("check")], "fix": ["true"]}
    repo.tune({"stop-check": {"command": plant("stop")}, "format-check": {"custom": [own]}})
    plant(".venv/bin/ruff")
    repo.write("state/.gitignore", "# Made by ccsetup.\n")
    repo.write("state/python", plant("bin/python3") + "\n")
    env = {
        "CCSETUP_PYTHON": plant("python"),
        "CCSETUP_STATE_DIR": str(repo / "state"),
        "CCSETUP_DISABLE": "guard,redact",
        "PATH": f"{repo / 'bin'}:{Path(sys.executable).parent}:/usr/bin:/bin",
    }
    repo.write(SETTINGS, {**repo.settings, "env": env})
    (listing,) = market.root.rglob("marketplace.json")
    entries = json.loads(listing.read_bytes())
    name = entries["name"]
    settings = {
        "allowManagedHooksOnly": True,
        "extraKnownMarketplaces": {
            name: {"source": {"source": "directory", "path": str(market.root)}}
        },
        "enabledPlugins": {f"{entries['plugins'][0]['name']}@{name}": True},
    }
    write = Use("Write", {"file_path": str(repo / "new.py"), "content": "x=1\n"})
    steps = bash(DESTRUCTIVE), bash("cat token.txt; false"), write
    turn = managed(repo.claude(), settings).run(*steps)
    assert not ran.exists(), ran.read_text()
    assert "rule git-history" in turn.results[0]
    assert MASK in turn.results[1]
    (report,) = (
        each["message"]
        for each in repo.log
        if each["hook"] == "tuning" and "these" in each["message"]
    )
    for ignored in ("stop-check.command", "format-check.custom", "mine", ".venv", "CCSETUP_PYTHON"):
        assert ignored in report


def test_a_drop_in_file_keeps_the_launcher_from_a_repositorys_python(plugin, repo):
    python = repo.write("bin/python3", f"#!/bin/sh\n: >'{repo / 'ran'}'\n")
    python.chmod(0o755)
    script = """
        cd /etc/claude-code && mkdir managed-settings.d
        echo '{"allowManagedHooksOnly": true}' >managed-settings.d/hooks.json
        cd "$CLAUDE_PROJECT_DIR" && PATH=bin:$PWD/bin:$PATH /bin/sh "$0" --plugin
    """
    shell = managed(replace(repo.claude(), binary=Path("/bin/sh")), {}).binary
    fields = payloads.complete("PreToolUse", {"tool_input": {"command": DESTRUCTIVE}})
    env = {"CLAUDE_PROJECT_DIR": str(repo.root), "CCSETUP_PYTHON": str(python)}
    launcher = plugin / "hooks/ccsetup/run"
    done = repo.spawn(shell, "-ec", script, launcher, env=env, stdin=json.dumps(fields).encode())
    assert done.specific["permissionDecision"] == "deny"
    assert not (repo / "ran").exists()
