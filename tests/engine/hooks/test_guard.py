"""Commands here are only classified. The live tests use one that is harmless if it runs."""

import random
import re

import pytest

import guard
from ccsetup.engine.api import Event
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import NO_STANDARD
from ccsetup.engine.config.tuning import Tuning
from ccsetup.engine.hooks.guard.tools import forms
from ccsetup.engine.shell.parser import MOST_NESTING
from ccsetup.engine.shell.walk import LONGEST_COMMAND, programs
from support import HOOK_CATALOG, bash

STOPPED = {
    "git-reset": [
        "git reset --hard",
        "git -C sub -c a=b reset HEAD~1 --har",
        "git reset --merge",
        "git read-tree --reset -u HEAD",
    ],
    "git-discard": [
        "git checkout -- .",
        "git checkout HEAD~2 src/a.py",
        "git checkout src",
        "git checkout -qf main",
        "git restore .",
        "git checkout-index -af",
        "git submodule deinit -f a",
        "git rm -rf .",
        "git restore -SW a",
        "git switch --discard-changes main",
    ],
    "git-clean": ["git clean -xdf", "git clean -d --force"],
    "git-stash-drop": ["git stash drop", "git stash clear"],
    "git-branch-delete": [
        "git branch -D a",
        "git branch --delete --force a",
        "git branch -df a",
        "git update-ref -d refs/heads/a",
    ],
    "git-force-push": ["git push -uf origin a", "git push origin +main", "git push --mirror"],
    "git-remote-delete": ["git push origin :old", "git push --delete origin old"],
    "git-worktree-remove": ["git worktree remove --force ../w"],
    "git-history": [
        "git reflog expire --expire=now --all",
        "git gc --prune=now",
        "git prune",
        "git filter-branch",
        "git filter-repo",
    ],
    "delete-project": [
        "rm -rf .",
        "rm -r -f ./*",
        "rm .git --recursive",
        "cd src && rm -R ..",
        'rm -rf "$PWD"',
        'rm -rf "$(git rev-parse --show-toplevel)"',
        "rm -rf {build,.git}",
        "rm -rf .g*",
        "rm -rf !(src|docs)",
        "cd missing; rm -rf *",
        "ls -A | grep -v src | xargs rm -rf",
        "find . -delete",
        "find . -type f -exec rm {} +",
        "find . -name .git | xargs rm -rf",
        "for d in build .git; do rm -rf $d; done",
    ],
    "delete-home": ["rm -rf ~", 'rm -rf "${HOME}/"', "rm -rf /", "cd; rm -rf *", "rm -fr ~/*"],
    "delete-outside": [
        "rm -rf /etc",
        "rm -rf ~/Documents",
        "rm -rf ~/.cache",
        "rm -rf ~/.claude/tasks/*",
        "rm -rf ~/.cache/../Documents",
        "rm ~/Documents/tax.pdf",
        "unlink ~/.bashrc",
        "cd /usr && rm -r lib",
        "D=/var/lib; rm -rf $D/db",
        "rm -rf $NEVER_SET/*",
        "rm -rf outside/",
        "find /var/log -name '*.log' -delete",
    ],
    "disk-overwrite": ["dd if=a of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p1", "cat a > /dev/disk2"],
}
PASSED = [
    "git status && git diff",
    "git reset --soft HEAD~1",
    "git checkout -b topic",
    "git checkout main",
    "git restore --staged .",
    "git clean -nfd",
    "git push --force-with-lease",
    "git branch -d merged",
    "git stash pop",
    "git commit -m --hard",
    "rm -rf build dist/* node_modules src/__pycache__",
    "rm -rf /tmp/scratch",
    "rm -rf outside",
    "rm -rf ~/.cache/pip ~/.claude/teams/review ~/.claude/tasks/review",
    "rm ~/.config/tool/state.json",
    "cd missing && rm -rf *",
    "cd missing || exit; rm -rf *",
    "mkdir new; cd new; rm -rf *",
    "ls | grep old | xargs rm -rf",
    "rm -f .git/index.lock",
    'd=$(mktemp -d); rm -rf "$d"',
    "(cd /etc && ls); rm -rf build",
    "find . -name '*.pyc' -delete",
    "dd if=/dev/sda of=disk.img",
    "make > /dev/null",
]
RUN_BY_THE_SHELL = [
    "true; {}",
    "false || {} &",
    "echo a | {} 2>&1",
    "( {} )",
    "{{ {}; }}",
    'echo "$({})"',
    "echo `{}`",
    "diff <({}) a",
    "if true; then {}; fi",
    "while :; do {}; done",
    "case a in a) {};; esac",
    "f() {{ {}; }}; f",
    "A=1 \\\n  {}",
    "sudo -u root env A=1 timeout -s KILL 5 nice -n 3 {}",
    "echo a | xargs -n 1 {}",
    "bash -lc '{}'",
    "sh -c \"bash -c '{}'\"",
    'eval "{}"',
    "C='{}'; $C",
    "bash <<'EOF'\n{}\nEOF",
    "cat <<EOF\n$({})\nEOF",
    "echo '{}' | sh",
    "/usr/bin/{}",
    "\\{}",
]
ONLY_TEXT = [
    "git commit -m 'Stop {}'",
    "git commit -m \"$(cat <<'EOF'\nDon't run `{}` (ever)\nEOF\n)\"",
    'echo "{}" > notes.txt',
    "ls # ; {}",
    "cat > a.sh <<EOF\n{}\nEOF",
    "echo '$({})'",
    "grep -r '{}' .",
    "bash -n -c '{}'",
]


@pytest.fixture
def judge(tmp_path, monkeypatch):
    project = tmp_path / "project"
    for name in (".git", "src"):
        (project / name).mkdir(parents=True)
    (project / "outside").symlink_to("/usr")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    options = Tuning(Catalog(HOOK_CATALOG), NO_STANDARD).values["guard"]
    # By the words alone. test_predict.py has the rules that look at the repository.
    options.update({rule: "deny" for rule, action in options.items() if action == "auto"})
    options["delete-work"] = options["hook-change"] = "off"

    def rule_broken_by(command):
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(project)}
        event = Event({"hook_event_name": "PreToolUse", **given})
        event.options = options
        results = guard.pre_tool_use(event)
        return re.match(r"ccsetup guard, rule ([\w-]+): ", results[0].value)[1] if results else None

    return rule_broken_by


@pytest.mark.parametrize("rule", STOPPED)
def test_each_rule(judge, rule):
    assert {each: judge(each) for each in STOPPED[rule]} == dict.fromkeys(STOPPED[rule], rule)


def test_every_rule_has_cases():
    families = (forms.DATABASE, forms.VOLUMES, forms.CLOUD, forms.PUBLISH, forms.MERGE)
    rules = {*STOPPED, *families, "delete-work", "hook-change", "rules"}
    assert rules == set(HOOK_CATALOG["hooks"]["guard"]["options"])


def test_ordinary_work_passes(judge):
    assert [command for command in PASSED if judge(command)] == []


@pytest.mark.parametrize("command", ["git reset --hard", "rm -rf /etc"])
def test_it_judges_what_would_run_and_not_the_text(judge, command):
    assert [frame for frame in RUN_BY_THE_SHELL if not judge(frame.format(command))] == []
    assert [frame for frame in ONLY_TEXT if judge(frame.format(command))] == []


def test_what_it_cannot_parse_goes_on(judge):
    def nested(depth):
        return "echo $(" * depth + "git stash clear" + ")" * depth

    assert judge(nested(MOST_NESTING - 1))
    assert not judge(nested(MOST_NESTING))
    assert not judge(nested(50_000))
    assert not judge("git stash clear 'unclosed")
    assert not judge("git stash clear " + "a" * LONGEST_COMMAND)


def test_fuzzing_finds_no_crash(judge):
    pieces = [*"'\"`$(){}[]<>|&;\\\n#=*~!, \0é", *" " * 8, "$(", "${", "<<", "$'", "\\x", "\\777"]
    pieces += [f"{word} " for frame in RUN_BY_THE_SHELL + PASSED for word in frame.split()]
    chance, rules = random.Random(0), {None, *STOPPED}
    for _ in range(15_000):
        command = "".join(chance.choices(pieces, k=chance.randrange(1, 14)))
        assert judge(command) in rules, command


@pytest.mark.parametrize(
    "piece",
    [
        "a=$a$a;",
        "{a,b}",
        "eval ",
        "$((",
        "<<a\n",
        "a|",
        "sudo ",
        "cd a;",
        "[[ ",
        '"$a"',
        "f(){ f;f;};f;",
    ],
)
def test_work_is_bounded_by_the_commands_length(piece):
    command = "a=ab; " + piece * (30_000 // len(piece))
    assert sum(len(each.text) for each in programs(command, "/")) < 20 * len(command)


def test_tuning_and_rules_of_ones_own(installed):
    own = {"id": "no-destroy", "pattern": "terraform destroy", "reason": "Use the pipeline."}
    installed.tune({"guard": {"git-clean": "ask", "git-reset": "off", "rules": [own]}})
    assert installed.before_bash("git reset --hard").out == ""
    assert installed.before_bash("echo terraform destroy").out == ""
    assert installed.before_bash("git clean -f").specific["permissionDecision"] == "ask"
    both = installed.before_bash("git clean -f; cd a && sudo terraform destroy").specific
    assert both["permissionDecision"] == "deny"
    assert both["permissionDecisionReason"].endswith("rule no-destroy: Use the pipeline.")


def test_claude_is_told_what_would_be_lost_and_permissions_still_decide(repo):
    installed = repo.new("guard")
    installed.commit().write("a.txt", "work")
    installed.git("stash", "--include-untracked")
    steps = bash("git stash clear"), bash("git tag 'rm-rf'"), bash("touch made")
    turn = installed.claude().run(*steps, allow="Bash(git *)")
    assert "would lose stashed work" in turn.results[0]
    assert "git stash pop" in turn.results[0]
    assert installed.git("stash", "list")
    assert installed.git("tag") == "rm-rf"
    assert not (installed / "made").exists()


@pytest.mark.parametrize("body", ['git -C "$d" clean -fd', '(cd "$d" && git clean -fd)'])
def test_a_loop_over_folders_cannot_be_told_and_is_stopped(installed, body):
    installed.write("a/kept.txt", "")
    installed.commit().write("b/new.txt", "work")
    answer = installed.before_bash(f"for d in a b; do {body}; done").specific
    assert answer["permissionDecision"] == "deny"
    assert "only known once it runs" in answer["permissionDecisionReason"]


def test_each_reason_is_short_and_has_two_sentences_at_most():
    for rule in guard._REASONS:
        text = guard._Verdict(rule, "deny", "").result().value
        assert len(text) <= 200
        assert text.count(". ") <= 1
