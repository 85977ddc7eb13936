import json
import re
import shutil
import subprocess

import pytest

from ccsetup.export.addresses import address_of
from ccsetup.export.folder import RECORD
from ccsetup.repo.target import CUSTOM, SCRIPTS
from support import (
    CLAUDE,
    DESTRUCTIVE,
    EDIT,
    GUARD,
    Folder,
    Repository,
    Template,
    bash,
    release_untried,
    secret,
)
from support.managed import managed

NOTE = """\
from runtime import add_context


def user_prompt_submit(event):
    return add_context("Deploys go through the pipeline.")
"""
STANDARD = """\
name = "Acme, Inc. é"

[hooks]
required = ["guard", "redact"]
default = ["squeeze"]

[permissions]
deny = ["WebFetch"]
ask = ["Bash(make:*)"]

[settings]
allowManagedHooksOnly = true
env.TEAM = "platform"
permissions.defaultMode = "default"
"""


@pytest.fixture(scope="module")
def released(stock, tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("released"))
    folder.run("org", "init", ".", "--template", stock.root)
    assert "no release yet" in folder.refuses("export", "plugin", "out")
    folder.write("standard.toml", STANDARD)
    folder.write("hooks/note.py", NOTE)
    release_untried(folder, "1.0")
    return Template(folder.root)


@pytest.fixture
def org(released, tmp_path):
    return released.clone(tmp_path / "org")


@pytest.fixture
def project(repo):
    return repo.new("guard,redact")


@pytest.fixture
def market(tmp_path):
    return Folder(tmp_path / "the market")


@pytest.fixture
def elsewhere(tmp_path, stock):
    """A project with no file of ours, and a folder in it to start from."""
    other = Repository(tmp_path / "elsewhere", stock).init()
    other.write("src/token.txt", f"{secret()}\n")
    return other


def claude_plugin(claude, *words):
    env = claude.environment("http://127.0.0.1:1")
    command = [CLAUDE, "plugin", *words]
    done = subprocess.run(command, env=env, cwd=claude.cwd, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def version_of(market):
    return json.loads(market.read("plugin/.claude-plugin/plugin.json"))["version"]


def assert_hooks_work(claude):
    # Only the hooks module can mask a file that is attached to the prompt.
    turn = claude.run(bash(DESTRUCTIVE), bash("cat token.txt"), prompt="Look at @token.txt")
    assert "ccsetup" in turn.results[0]
    assert "[REDACTED:" in turn.results[1]
    assert turn.seen.count("[REDACTED:") > 1
    assert secret() not in json.dumps(turn.requests)
    return turn


def test_the_plugin_installs_and_works_from_a_subfolder(project, market, elsewhere):
    project.write(f"{CUSTOM}note.py", NOTE)
    project.run("export", "plugin", market.root)
    claude = elsewhere.claude("src")
    claude_plugin(claude, "validate", "--strict", market.root)
    claude_plugin(claude, "validate", "--strict", market / "plugin")
    claude_plugin(claude, "marketplace", "add", market.root)
    claude_plugin(claude, "install", "ccsetup-hooks@ccsetup")
    assert "Deploys go through the pipeline." in assert_hooks_work(claude).seen
    assert list(elsewhere.snapshot()) == ["src/token.txt"]


def test_another_checkout_gives_the_same_bytes(project, market, tmp_path):
    project.append(GUARD, EDIT)
    project.tune({"guard": {"git-force-push": "deny"}})
    project.run("export", "plugin", market.root)
    assert market.read("plugin/hooks/ccsetup/guard.py").endswith(EDIT)
    assert market.read("plugin/ccsetup.json") == project.read(".claude/ccsetup.json")
    assert not any(bytes(tmp_path) in file.data for file in market.snapshot().values())

    other = Folder(shutil.copytree(project.root, tmp_path / "other"))
    for name in (GUARD, f"{SCRIPTS}run", ".claude/ccsetup.json"):
        other.write(name, "\ufeff" + other.read(name).replace("\n", "\r\n"))
    other.write(".claude/ccsetup.local.json", {"guard": {"enabled": False}})
    for name in (f"{SCRIPTS}__pycache__/guard.pyc", f"{CUSTOM}old.pyc", f"{CUSTOM}.env"):
        other.write(name, "mine")
    other.run("export", "plugin", "../again")
    assert Folder(tmp_path / "again").snapshot() == market.snapshot()


def test_exporting_again_removes_only_what_an_export_made(project, market):
    market.init().write("README.md", "Ours.\n")
    project.write(f"{CUSTOM}note.py", NOTE)
    assert "+++ b/plugin/" in project.run("export", "plugin", market.root, "--dry-run").out
    assert list(market.snapshot()) == ["README.md"]
    project.run("export", "plugin", market.root)
    before = version_of(market)
    assert re.fullmatch(r"0\.0\.0\+g[0-9a-f]{12}\.[0-9a-f]{12}", before)

    market.write("plugin/notes.md", "Ours too.\n")
    (project / f"{CUSTOM}note.py").unlink()
    project.run("export", "plugin", market.root)
    assert not (market / "plugin/hooks/custom").exists()
    assert {"README.md", "plugin/notes.md"} < set(market.snapshot())
    assert version_of(market) != before


def test_files_of_others_are_never_written_or_removed(project, market):
    def refusal():
        before = market.snapshot()
        said = project.refuses("export", "plugin", market.root)
        assert market.snapshot() == before
        return said

    assert "not an export" in project.refuses("export", "plugin", ".")
    market.write("plugin/hooks/hooks.json", "{}")
    assert "not an export" in refusal()
    market.write(RECORD, {"files": []})
    assert "in the way" in refusal()
    market.write(RECORD, {"files": ["plugin/hooks/hooks.json", f"../project/{GUARD}"]})
    assert "no part of the export" in refusal()


def test_hooks_that_name_a_file_of_the_project_are_left_out(project, market):
    commands = {
        "anchored": 'python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/custom/anchored.py',
        "relative": "sh tools/check.sh",
        "absolute": f"sh {project / 'tools/check.sh'}",
        "portable": 'sh "$CCSETUP_HOOK_DIR/portable.sh"',
    }
    for name, command in commands.items():
        project.write(f"{CUSTOM}{name}.hook.json", {"event": "Stop", "command": command})
    for name in ("tools/check.sh", f"{CUSTOM}anchored.py", f"{CUSTOM}portable.sh"):
        project.write(name, "")
    project.tune({"relative": {"enabled": True}})
    said = project.run("export", "plugin", market.root).out
    assert sorted(re.findall(r"(\w+) is left out", said)) == ["absolute", "anchored", "relative"]
    custom = Folder(market / "plugin/hooks/custom")
    assert list(custom.snapshot()) == ["portable.hook.json", "portable.sh"]
    assert json.loads(market.read("plugin/ccsetup.json")) == {}
    assert "Stop" in json.loads(market.read("plugin/hooks/hooks.json"))["hooks"]


def test_a_plugin_without_its_scripts_blocks_nothing(project, market):
    project.run("export", "plugin", market.root)
    (group,) = json.loads(market.read("plugin/hooks/hooks.json"))["hooks"]["PreToolUse"]
    env = {"CLAUDE_PLUGIN_ROOT": str(market / "gone")}
    done = market.spawn("sh", "-c", group["hooks"][0]["command"], env=env)
    assert done.out == ""


def test_an_incomplete_install_is_not_exported(repo, market):
    assert "nothing to export" in repo.refuses("export", "plugin", market.root)
    repo.new("guard,redact")
    (repo / GUARD).unlink()
    assert "ccsetup restore" in repo.refuses("export", "plugin", market.root)
    assert not market.root.exists()


def test_an_organisation_exports_its_latest_release(org, market):
    assert "differs" not in org.run("export", "plugin", market.root).out
    claude_plugin(Repository(org.root, org).claude(), "validate", "--strict", market.root)
    installed = json.loads(market.read("plugin/hooks/ccsetup/installed.json"))
    assert sorted(installed["hooks"]) == ["guard", "redact", "squeeze"]
    assert version_of(market) == "1.0.0"
    before = market.snapshot()
    org.append("hooks/note.py", EDIT)
    assert "differs from release 1.0" in org.run("export", "plugin", market.root).out
    done = org.commit().run("export", "managed", "--marketplace", "acme/hooks")
    assert "differs from release 1.0" in done.err
    assert done.json["enabledPlugins"] == {"ccsetup-hooks@ccsetup-acme-inc": True}
    assert market.snapshot() == before


def test_a_release_from_before_plugins_is_not_exported(org, market):
    org.replace(f"template/{SCRIPTS}catalog.json", '"format": 3', '"format": 1')
    org.commit().git("tag", "1.1")
    assert "ccsetup org upgrade" in org.refuses("export", "plugin", market.root)


def test_the_version_follows_the_release(org, market):
    versions = {"v1.2.3": "1.2.3", "1.2.3.4.post1": "1.2.3+4.post1", "2026.01": "2026.1.0"}
    for tag, version in versions.items():
        org.git("tag", tag)
        org.run("export", "plugin", market.root)
        assert version_of(market) == version


def test_managed_settings_switch_the_plugin_on(org, market, elsewhere):
    org.run("export", "plugin", market.root)
    settings = org.run("export", "managed", "--marketplace", "../the market").json
    source = {"source": "directory", "path": str(market.root)}
    assert settings == {
        "allowManagedHooksOnly": True,
        "env": {"TEAM": "platform"},
        "permissions": {"deny": ["WebFetch"], "ask": ["Bash(make:*)"], "defaultMode": "default"},
        "enabledPlugins": {"ccsetup-hooks@ccsetup-acme-inc": True},
        "extraKnownMarketplaces": {"ccsetup-acme-inc": {"source": source}},
    }
    claude = managed(elsewhere.claude("src"), settings)
    assert "Deploys go through the pipeline." in assert_hooks_work(claude).seen


def test_from_git_each_release_runs_from_the_first_turn(org, market, elsewhere):
    """Claude Code seats the hooks module of a managed plugin only from a folder."""

    def deploy(release):
        org.run("export", "plugin", market.root)
        market.init().commit().git("tag", release)
        done = org.run("export", "managed", "--marketplace", market.root.as_uri())
        assert f"the tag {release}" in done.err
        return managed(elsewhere.claude("src"), done.json)

    denied, token = deploy("1.0").run(bash(DESTRUCTIVE), bash("cat token.txt")).results
    assert "ccsetup guard" in denied
    assert "[REDACTED:" in token
    org.append("standard.toml", '[[options.guard.rules]]\nid = "no-ls"\npattern = "ls"\n')
    release_untried(org, "1.1")
    assert "no-ls" in deploy("1.1").run(bash("ls")).results[0]


def test_each_kind_of_address_is_understood(tmp_path):
    for url in ("https://host.test/a/b.git", "ssh://git@host.test:22/a/b", "git@host.test:a/b.git"):
        assert address_of(url, tmp_path).source == {"source": "git", "url": url}
    github = {"source": "github", "repo": "acme/hooks"}
    for typed in ("acme/hooks", "gh:acme/hooks.git"):
        assert address_of(typed, tmp_path).source == github
    assert address_of("acme/hooks#v1", tmp_path).source == {**github, "ref": "v1"}
    absent = address_of("/opt/acme/hooks/", tmp_path)
    assert absent.source == {"source": "directory", "path": "/opt/acme/hooks"}
    assert "not a folder here" in absent.warning


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("https://hunter2@host.test/a.git", "credentials"),
        ("git+https://me:hunter2@host.test/a.git", "credentials"),
        ("ssh://me:hunter2@host.test/a.git", "credentials"),
        ("me:hunter2@host.test:a.git", "credentials"),
        ("https://host.test/a.git?token=hunter2", "credentials"),
        ("./missing", "neither a folder nor a git URL"),
        ("", "neither a folder nor a git URL"),
        (".", "holds no export"),
    ],
)
def test_a_bad_address_is_refused(tmp_path, typed, cause):
    done = Folder(tmp_path).run("export", "managed", "--marketplace", typed, status=2)
    assert cause in done.err
    assert "hunter2" not in done.said
