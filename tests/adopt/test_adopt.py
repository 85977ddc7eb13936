"""`ccsetup adopt`, and how `uninstall` gives handlers back."""

import json
import os
import random

import pytest

from ccsetup.adopt import removal
from ccsetup.agents.claude.model import Say
from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import ANSWERS, CUSTOM, SETTINGS
from support import CCSETUP, HOOK_CATALOG, Folder, Repository, bash
from support.terminal import ENTER, SPACE, Terminal


def entry(command, matcher=None, **fields):
    handler = {"type": "command", "command": command, **fields}
    return {"hooks": [handler]} if matcher is None else {"matcher": matcher, "hooks": [handler]}


PROMPT = {"hooks": [{"type": "prompt", "prompt": "Is it done?"}]}
EVENTS = {
    "PreToolUse": [entry("sh scripts/no_pip.sh", "Bash", timeout=5, description="Use uv")],
    "PostToolUse": [entry("npx eslint .", "Edit")],
    "Stop": [PROMPT],
}
# As an editor on Windows saves it.
SAVED = "\ufeff" + json.dumps({"hooks": EVENTS, "model": "é"}, indent="\t").replace("\n", "\r\n")


@pytest.fixture
def theirs(repo):
    repo.write("scripts/no_pip.sh", "true\n")
    repo.write(SETTINGS, SAVED)
    return repo.new("guard")


def commands(repo):
    found = [each for each in handlers(repo.settings) if not each.is_ours]
    return sorted(each.fields.get("command", "prompt") for each in found)


def listed(repo, events, **settings):
    repo.write(SETTINGS, {"hooks": events, **settings})
    return repo.run("adopt", "--json").json["handlers"]


def test_handlers_are_adopted_and_come_back_byte_for_byte(theirs):
    assert "no-pip.hook.json" in theirs.refuses("adopt", "--all", "--dry-run", status=0)
    theirs.run("adopt", "eslint")
    assert commands(theirs) == ["prompt", "sh scripts/no_pip.sh"]
    assert "prompt stays in settings.json" in theirs.run("adopt", "--all").out
    assert commands(theirs) == ["prompt"]
    assert {"PreToolUse", "PostToolUse"} <= set(theirs.wired_events)
    described = json.loads(theirs.read(f"{CUSTOM}no-pip.hook.json"))
    assert described["command"] == 'sh "$CLAUDE_PROJECT_DIR"/scripts/no_pip.sh'
    for again in ("--all", "eslint"):
        theirs.refuses("adopt", again, status=0)
    assert "Left in place" not in theirs.run("uninstall").out
    assert theirs.read(SETTINGS) == SAVED
    assert sorted(theirs.snapshot()) == [SETTINGS, "scripts/no_pip.sh"]


def test_a_bad_name_adopts_nothing(theirs):
    assert "eslint?" in theirs.refuses("adopt", "no-pip", "eslnt")
    assert "type prompt" in theirs.refuses("adopt", "no-pip", "prompt")


def test_edited_descriptions_go_back_as_they_are_now(theirs):
    theirs.run("adopt", "--all")
    theirs.replace(f"{CUSTOM}no-pip.hook.json", '"timeout": 5', '"timeout": 9')
    theirs.tune({"eslint": {"enabled": False}})
    assert "eslint is turned off" in theirs.run("uninstall").out
    command = 'sh "$CLAUDE_PROJECT_DIR"/scripts/no_pip.sh'
    edited = entry(command, "Bash", timeout=9, description="Use uv")
    assert theirs.settings["hooks"] == {"Stop": [PROMPT], "PreToolUse": [edited]}
    assert os.listdir(theirs / CUSTOM) == ["eslint.hook.json"]


def test_they_come_back_with_the_template_gone(theirs):
    theirs.run("adopt", "--all")
    theirs.replace(ANSWERS, f"_src_path: {theirs.answers['_src_path']}", "_src_path: ./gone")
    theirs.replace(ANSWERS, theirs.answers["_commit"], "v404")
    theirs.run("uninstall", "--force")
    assert theirs.read(SETTINGS) == SAVED


def test_a_killed_run_is_finished_with_none_doubled(theirs):
    before = {name: theirs.read(name) for name in (SETTINGS, ANSWERS)}
    theirs.run("adopt", "--all")
    finished = theirs.snapshot()
    for unwritten in ([ANSWERS], [ANSWERS, SETTINGS]):
        for name in unwritten:
            theirs.write(name, before[name])
        theirs.run("adopt", "--all")
        assert theirs.snapshot() == finished
    theirs.write(SETTINGS, SAVED)  # As far as a killed `uninstall` got.
    theirs.run("uninstall")
    assert theirs.read(SETTINGS) == SAVED


def test_a_synced_handler_runs_only_where_its_script_is(theirs, home, tmp_path):
    theirs.write("scripts/no_pip.sh", "exit 2\n")
    theirs.run("adopt", "--all")
    theirs.run("sync")
    other = Repository(tmp_path / "other", None).init()
    other.write(SETTINGS, (home / SETTINGS).read_bytes())  # So that `fire` starts the user's.
    assert other.before_bash("ls").out == ""
    other.write("scripts/no_pip.sh", "exit 2\n")
    assert other.before_bash("ls").specific["permissionDecision"] == "deny"


def test_the_user_level_gets_back_only_its_own(theirs, home):
    user = Folder(home / ".claude")
    theirs.run("adopt", "--all")
    theirs.run("sync")
    settings = json.loads(user.read("settings.json"))
    settings["hooks"]["PreToolUse"].append(entry("chime"))
    user.write("settings.json", settings)
    theirs.run("adopt", "--all", "--user")
    assert "chime" not in user.read("settings.json")
    theirs.run("uninstall", "--user")
    assert json.loads(user.read("settings.json")) == {"hooks": {"PreToolUse": [entry("chime")]}}


@pytest.mark.parametrize(
    ("event", "entries", "reason"),
    [
        ("Stop", [entry("a", **{"async": True})], "background"),
        ("Stop", [entry("a", once=True)], "once"),
        ("PreToolUse", [entry("a", onFailure="block")], "onFailure"),
        ("Stop", [entry("a", timeout="5")], "malformed"),
        ("Stop", [entry("a", **{"if": "Bash(git *)"})], "never runs"),
        ("PreToolUse", [entry("a", **{"if": "Bash(git *)|Bash(gh *)"})], "rule"),
        ("OnEdit", [entry("a")], "no event"),
        ("PreToolUse", [entry("a", "bash")], "matches nothing"),
        ("PreToolUse", [entry("a", "(?i)bash")], "matches nothing"),
        ("PreToolUse", [entry("a", {"tools": []}), entry("b")], "ignore the whole file"),
        ("PreToolUse", [entry("a", "Bash"), entry("a", "Bash|Edit")], "run as one"),
        ("WorktreeCreate", [entry("a")], "exit status"),
    ],
)
def test_what_cannot_be_kept_stays(repo, event, entries, reason):
    found = listed(repo, {event: entries})
    assert [reason in each["reason"] for each in found] == [True] * len(entries)


def test_no_dead_handler_comes_to_life(repo):
    (disabled,) = listed(repo, {"Stop": [entry("a")]}, disableAllHooks=True)
    assert not disabled["adoptable"]
    hidden, live = json.dumps([entry("hidden")]), json.dumps([entry("live")])
    repo.write(SETTINGS, f'{{"hooks": {{"Stop": {hidden}, "Stop": {live}}}}}')
    assert "written twice" in repo.run("adopt").out


def test_an_entry_that_holds_no_handler_is_not_passed_over(repo):
    assert listed(repo, {"Stop": [{"command": "a"}]}) == []
    assert "`ccsetup doctor`" in repo.run("adopt").out


def test_personal_settings_are_left_alone(repo):
    repo.write(".claude/settings.local.json", {"hooks": {"Stop": [entry("a"), entry("b")]}})
    (twin,) = listed(repo, {"Stop": [entry("a")]})
    assert "settings.local.json" in twin["reason"]
    assert "personal, so it keeps its 2 handlers" in repo.run("adopt").out


def test_names_are_readable_and_free(repo):
    names = {
        'node "$CLAUDE_PROJECT_DIR/hooks/checkTypes.mjs"': "check-types",
        "uv run hooks/check_types.py": "check-types-stop",
        "sh check-types.sh": "check-types-stop-2",
        "./guard.sh": "guard-stop",
        "npx --yes no-verify@1.2": "no-verify",
        "jq -r .cwd | xargs prettier --write": "prettier",
        "cd $(dirname $0) && board Stop": "board",
        "kit run check-each-comment-for-a-lazy-replacement": "kit-check-each-comment-for-a-lazy",
        "echo 完了": "stop",
    }
    found = listed(repo, {"Stop": [entry(command) for command in names]})
    assert {each["command"]: each["name"] for each in found} == names
    assert not {*names.values()} & {*HOOK_CATALOG["hooks"]}


@pytest.mark.parametrize("indent", [None, 1, "\t"])
def test_cuts_in_any_order_are_undone_exactly(indent):
    shared = {"hooks": [*entry("a")["hooks"], *entry("b")["hooks"]]}
    text = json.dumps({"hooks": {**EVENTS, "Setup": [shared, entry("c")]}}, indent=indent)
    for seed in range(10):
        document = Document(text.encode(), "settings.json")
        order = list(handlers(document.get()))
        random.Random(seed).shuffle(order)
        made = [removal.cut(document, handler, {}) for handler in order]
        left = removal.text_of(document)
        for cut in reversed(made):
            left = cut.undone(left, {})
        assert left == text


def test_new_points_to_adopt(repo):
    repo.write(SETTINGS, {"hooks": {"PostToolUse": [entry("npx prettier --write .", "Edit")]}})
    said = repo.run("new", "--hooks", "guard", "--template", repo.template.root).out
    assert "`ccsetup adopt`" in said
    assert "format-check hook may replace prettier" in said


def test_on_a_terminal_it_asks(theirs):
    terminal = Terminal([*CCSETUP, "adopt"], theirs.root)
    assert terminal.at("eslint (PostToolUse)", SPACE, ENTER).finish() == 0
    assert commands(theirs) == ["prompt", "sh scripts/no_pip.sh"]


def _answer(event, **fields):
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': event, **fields}})}'"


def test_a_conversation_is_the_same_before_and_after(repo):
    repo.write("no.sh", "if grep -q forbidden; then echo NOT-THAT >&2; exit 2; fi\n")
    allow = _answer("PreToolUse", permissionDecision="allow")
    rewrite = _answer("PreToolUse", updatedInput={"command": "echo REWRITTEN"})
    once = "grep -q '\"stop_hook_active\": *true' || { echo ONE-MORE >&2; exit 2; }"
    events = {
        "SessionStart": [
            entry('echo AT-START; echo "export MINE=FROM-FILE" >> "$CLAUDE_ENV_FILE"')
        ],
        "UserPromptSubmit": [entry("echo AT-PROMPT")],
        "PreToolUse": [
            entry("sh no.sh", "Bash"),
            entry(allow, "Bash", **{"if": "Bash(touch *)"}),
            entry(f"if grep -q original; then {rewrite}; fi", "Bash"),
        ],
        "PostToolUse": [entry(_answer("PostToolUse", additionalContext="AFTER-TOOL"), "Bash")],
        "Stop": [entry(once)],
    }
    repo.write(SETTINGS, {"hooks": events})
    repo.new("")
    expected = {"AT-START": 1, "AT-PROMPT": 1, "NOT-THAT": 1, "REWRITTEN": 1, "FROM-FILE": 1}
    expected |= {"AFTER-TOOL": 3}

    def conversation():
        lines = ("echo forbidden", "touch allowed", "echo original", "printenv MINE")
        turn = repo.claude().run(*map(bash, lines), Say(), allow="Bash(echo *),Bash(printenv *)")
        (repo / "allowed").unlink()
        # Not counted: a block that comes as JSON is repeated in a reminder.
        assert f"Stop hook feedback:\n[{once}]: ONE-MORE" in turn.seen
        return {word: turn.seen.count(word) for word in expected}, len(turn.requests)

    before = conversation()
    assert before == (expected, 6)
    repo.run("adopt", "--all")
    assert commands(repo) == []
    assert conversation() == before


def test_an_adopted_handler_keeps_its_status_message_and_is_listed(repo, template):
    message = "🧹 Tidying {{ 1 / 0 }}"
    handler = {"type": "command", "command": "make tidy", "statusMessage": message}
    repo.write(SETTINGS, {"hooks": {"Stop": [{"hooks": [handler]}]}})
    original = repo.read(SETTINGS)
    repo.new("stop-check", template=template)
    assert "each person can turn it off" in repo.run("adopt", "--all").out
    assert "Adopted, on Stop: make tidy" in repo.run("list").out

    def shown():
        return [group["hooks"][0]["statusMessage"] for group in repo.settings["hooks"]["Stop"]]

    assert shown() == [message]
    template.change_catalog(lambda catalog: catalog["timeouts"].update(Stop=601))
    repo.commit().copier("update")
    assert shown() == [message]
    repo.run("status", "--check")
    repo.run("uninstall")
    assert json.loads(repo.read(SETTINGS)) == json.loads(original)
