"""Nothing is lost to a user's week, a kill, a read-only folder or a second command."""

import ctypes
import json
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccsetup.base.files import DRAFT_SUFFIX
from ccsetup.repo.target import ANSWERS, SCRIPTS, SETTINGS
from support import CCSETUP, GUARD, USERS_HANDLER, USERS_SETTINGS, posix_only, without_ours

# The real command, which signals itself at the given write.
INTERRUPTED = """
import os, sys
from ccsetup.cli import main
signal, left = map(int, sys.argv[1:3])
def count_writes(event, details):
    global left
    if event == "os.rename" and details[0].endswith("-draft") and not (left := left - 1):
        os.kill(os.getpid(), signal)
sys.addaudithook(count_writes)
sys.exit(main(sys.argv[3:]))
"""
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def interrupted(repo, signal, at, *words, status):
    return repo.spawn(sys.executable, "-c", INTERRUPTED, signal, at, *words, status=status)


@pytest.fixture
def project(repo):
    repo.write(SETTINGS, USERS_SETTINGS)
    return repo.new("guard")


@pytest.mark.parametrize("at", [1, 2, 3, 4])
def test_after_a_kill_every_file_is_whole_and_a_rerun_finishes(project, at):
    before = project.snapshot()
    project.run("add", "stop-check")
    after = project.snapshot()
    project.run("remove", "stop-check")
    interrupted(project, 9, at, "add", "stop-check", status=-9)
    for name, file in project.snapshot().items():
        assert file in (before.get(name), after[name]), name
    assert project.before_bash("ls").out == ""
    project.run("add", "stop-check")
    assert project.snapshot() == after
    assert list(project.root.rglob(f"*{DRAFT_SUFFIX}")) == []


def test_a_killed_update_keeps_the_edit(repo, template):
    repo.new("guard", template=template).append(GUARD, "# Mine.\n")
    template.fix()
    interrupted(repo, 9, 2, "update", status=-9)
    repo.run("update")
    wanted = template.read(f"template/{GUARD}") + "# Mine.\n"
    assert repo.read(GUARD) == wanted


@pytest.mark.parametrize("signal", [2, 15])
def test_ctrl_c_leaves_the_repository_as_it_was(project, signal):
    before = project.snapshot()
    assert "interrupted" in interrupted(project, signal, 4, "add", "stop-check", status=130).err
    assert project.snapshot() == before
    assert list(project.root.rglob(f"*{DRAFT_SUFFIX}")) == []


def without_roots_power():
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE)


@pytest.mark.parametrize("place", [".claude", SCRIPTS, ANSWERS])
@pytest.mark.parametrize("words", [("add", "stop-check"), ("uninstall",)])
@posix_only
def test_something_read_only_changes_nothing(project, place, words):
    (project / place).chmod((project / place).stat().st_mode & 0o555)
    before = project.snapshot()
    said = project.spawn(*CCSETUP, *words, status=2, preexec_fn=without_roots_power).err
    assert "Permission denied. Nothing was changed." in said
    assert project.snapshot() == before


def test_commands_at_once_all_take_effect(project):
    commands = [("add", "stop-check"), ("add", "context-watch")]
    commands += [("config", "set", f"guard.{rule}", "ask") for rule in ("git-clean", "git-reset")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda words: project.spawn(*CCSETUP, *words), commands))
    assert project.answers["hooks"] == ["guard", "context-watch", "stop-check"]
    assert len(json.loads(project.read(".claude/ccsetup.json"))["guard"]) == 2
    project.run("status", "--check")


class Week:
    def __init__(self, repo, template, chance):
        self.repo, self.template, self.chance = repo, template, chance
        self.theirs, self.edits, self.count = without_ours(USERS_SETTINGS), [], 0

    def change_hooks(self):
        hook = self.chance.choice(["stop-check", "squeeze"])
        self.repo.run("remove" if hook in self.repo.answers["hooks"] else "add", hook)

    def tune(self):
        self.repo.run("config", "set", "squeeze.limit", 1000 + self.count)

    def create(self):
        self.repo.run("create", f"own{self.count}", "--event", "PreToolUse")

    def edit_settings(self):
        settings, handler = self.repo.settings, {**USERS_HANDLER, "timeout": self.count}
        groups = settings["hooks"].setdefault(self.chance.choice(["PreToolUse", "Stop"]), [])
        if groups and self.chance.random() < 0.5:
            self.chance.choice(groups)["hooks"].append(handler)
        else:
            groups.insert(self.chance.randint(0, len(groups)), {"hooks": [handler]})
        settings["permissions"]["deny"].append(f"Read(./é{self.count})")
        self.repo.write(SETTINGS, json.dumps(settings, indent=self.chance.choice([None, 2, 4])))
        self.theirs = without_ours(settings)

    def edit_a_script(self):
        self.edits.append(f"# Edit {self.count}.\n")
        self.repo.append(GUARD, self.edits[-1])

    def lose_a_file(self):
        (self.repo / SCRIPTS / "dispatch.py").unlink()
        self.repo.run("restore")

    def take_a_release(self):
        def widen(catalog):
            catalog["hooks"]["guard"]["events"]["PreToolUse"].append(f"Tool{self.count}")

        self.template.fix(note=f"# Fix {self.count}.\n").change_catalog(widen)
        if self.chance.random() < 0.5:
            self.repo.commit().copier("update")
        else:
            self.repo.run("update")


@pytest.mark.parametrize("seed", range(2))
def test_a_users_week(repo, template, seed):
    repo.write(SETTINGS, USERS_SETTINGS)
    week = Week(repo.new("guard", template=template), template, random.Random(seed))
    steps = [week.change_hooks] * 5 + [week.edit_settings] * 10 + [week.take_a_release] * 2
    steps += [week.tune, week.create, week.edit_a_script, week.lose_a_file] * 2
    for step in week.chance.sample(steps, len(steps)):
        week.count += 1
        step()
        assert without_ours(repo.settings) == week.theirs, step
        assert repo.read(GUARD).endswith("".join(week.edits)), step
        status = repo.run("status", "--offline", "--json").json
        assert status["wiring"] == status["missing"] == status["broken"] == [], step
    repo.run("uninstall", "--force")
    assert without_ours(repo.settings) == week.theirs
    assert "ccsetup" not in repo.read(SETTINGS)
