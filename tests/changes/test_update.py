"""The update matrix, through ccsetup and through plain Copier."""

import json
import shutil

import pytest

from ccsetup.repo.target import ANSWERS, CUSTOM, SCRIPTS, SETTINGS, TUNING
from support import (
    EDIT,
    GUARD,
    GUARDS_EVENTS,
    USERS_HANDLER,
    USERS_SETTINGS,
    Repository,
    without_ours,
)


@pytest.fixture
def team(repo, template):
    repo.write(SETTINGS, USERS_SETTINGS)
    return repo.new("guard,stop-check", template=template).commit()


def by_copier(repo, *words):
    repo.commit().copier("update", *words)


def by_ccsetup(repo):
    repo.run("update")


either_way = pytest.mark.parametrize("update", [by_copier, by_ccsetup])


def widen_the_matcher(catalog):
    catalog["hooks"]["guard"]["events"]["PreToolUse"].append("Monitor")


def add_a_hook(template):
    template.write(f"template/{SCRIPTS}greet.py", "def session_start(event):\n    return None\n")
    hook = {"summary": "Say hello", "default": True, "events": {"SessionStart": []}, "options": {}}
    template.change_catalog(lambda catalog: catalog["hooks"].update(greet=hook))


@either_way
def test_a_fix_arrives_and_all_that_is_local_stays(team, template, update):
    team.append(GUARD, EDIT)
    team.tune({"guard": {"git-clean": "ask"}})
    team.run("create", "mine", "--event", "Notification")
    team.write(SETTINGS, json.dumps(team.settings, indent="\t").replace("\n", "\r\n"))
    own = {name: team.read(name) for name in (SETTINGS, TUNING, f"{CUSTOM}mine.py")}
    template.fix()
    update(team)
    assert team.read(GUARD) == template.read(f"template/{GUARD}") + EDIT
    assert {name: team.read(name) for name in own} == own
    assert team.answers["_commit"] == template.git("describe", "--always")
    assert "Already up to date" in team.refuses("update", status=0)
    team.replace(
        ANSWERS, team.answers["_commit"], template.git("describe", "--always", "--abbrev=20")
    )
    assert "Already up to date" in team.refuses("update", status=0)


@either_way
def test_changed_wiring_merges_beside_an_adjacent_edit_in_a_reformatted_file(
    team, template, update
):
    team.run("create", "mine", "--event", "Notification")
    settings = team.settings
    settings["hooks"]["PreToolUse"][1]["hooks"].append({**USERS_HANDLER, "timeout": 5})
    settings["hooks"]["PreToolUse"][1]["hooks"][0]["timeout"] = 77
    team.write(SETTINGS, json.dumps(settings, indent=4, sort_keys=True))
    template.change_catalog(widen_the_matcher)
    update(team)
    assert without_ours(team.settings) == without_ours(
        json.loads(json.dumps(settings, sort_keys=True))
    )
    ours = team.settings["hooks"]["PreToolUse"][-1]
    assert (ours["matcher"], ours["hooks"][0]["timeout"]) == (
        "Bash|PowerShell|ExitWorktree|Write|Edit|MultiEdit|Monitor|Delete",
        77,
    )
    assert team.wired_events == sorted([*GUARDS_EVENTS, "Notification", "Stop"])


@pytest.mark.parametrize("clash", [False, True])
def test_both_routes_give_the_same_files(team, template, tmp_path, clash):
    team.append(GUARD, EDIT)
    team.append(f"{SCRIPTS}stop_check.py", EDIT)
    if clash:
        team.write(GUARD, f"# Mine.\n{team.read(GUARD)}")
    team.commit().git("clone", "--quiet", ".", tmp_path / "twin")
    twin = Repository(tmp_path / "twin", template)
    template.fix().fix("dispatch.py").change_catalog(widen_the_matcher)
    team.run("update", "--conflict", "markers", status=int(clash))
    by_copier(twin)
    assert team.shared_files() == twin.shared_files()
    assert ("<<<<<<<" in team.read(GUARD)) == clash


def test_a_persons_conflict_style_does_not_change_a_merge(clashing, home):
    (home / ".gitconfig").write_text("[merge]\nconflictStyle = diff3\n")
    clashing.run("update", "--conflict", "mine")
    assert "|||||||" not in clashing.read(GUARD)


@either_way
def test_deleted_settings_come_back(team, template, update):
    (team / SETTINGS).unlink()
    template.fix()
    update(team)
    assert team.wired_events == sorted([*GUARDS_EVENTS, "Stop"])


@pytest.mark.parametrize(
    ("update", "own"), [(by_copier, ""), (by_copier, "dist\n"), (by_ccsetup, "")]
)
def test_a_global_ignore_file_loses_no_edit(team, template, home, update, own):
    if own:
        team.write(".gitignore", own)
    (home / ".gitconfig").write_text(f"[core]\nexcludesFile = {home / 'ignored'}\n")
    (home / "ignored").write_text(".claude/\n")
    team.append(GUARD, EDIT)
    template.fix()
    update(team)
    assert team.read(GUARD) == template.read(f"template/{GUARD}") + EDIT
    assert [path.read_text() for path in team.root.glob(".gitignore*")] == [own] * bool(own)


def test_plain_copier_turns_hooks_on_and_off(team):
    by_copier(team, "--data", 'hooks=["guard", "context-watch"]')
    assert team.wired_events == sorted([*GUARDS_EVENTS, "PostToolBatch", "Stop"])
    assert not (team / SCRIPTS / "stop_check.py").exists()
    assert without_ours(team.settings) == without_ours(USERS_SETTINGS)
    team.run("status", "--check")


def test_plain_copier_stops_on_settings_that_it_cannot_read(team, template):
    team.write(SETTINGS, '{"hooks": {"Stop": [}')
    team.commit()
    template.change_catalog(widen_the_matcher)
    before = team.snapshot()
    assert team.spawn("sh", "-c", "copier update -l 2>&1", status=1).out
    assert team.snapshot() == before


@pytest.mark.parametrize("place", ["ignored", "outside git"])
def test_it_works_where_plain_copier_does_not(repo, template, place):
    if place == "ignored":
        repo.write(".gitignore", ".claude/\n")
    else:
        shutil.rmtree(repo / ".git")
    repo.new("guard,stop-check", template=template).append(GUARD, EDIT)
    template.fix()
    said = repo.run("update").out
    assert repo.read(GUARD) == template.read(f"template/{GUARD}") + EDIT
    assert f"Kept your edits to {GUARD}" in said


def test_dry_run_shows_the_diff(team, template):
    template.fix()
    assert "+# A fix." in team.refuses("update", "--dry-run", status=0)


def test_a_new_hook_is_offered_and_not_turned_on(team, template):
    add_a_hook(template)
    assert "New hook on offer: greet" in team.run("update").out
    assert not (team / SCRIPTS / "greet.py").exists()
    team.run("add", "greet")
    assert "SessionStart" in team.wired_events


def test_each_default_that_changes_is_listed(team, template):
    def change_defaults(catalog):
        catalog["hooks"]["stop-check"]["options"]["timeout"]["default"] = 99
        catalog["hooks"]["stop-check"]["options"]["git"]["default"] = "never"
        catalog["hooks"]["handoff"]["options"]["max-age"]["default"] = 5
        rules = catalog["hooks"]["guard"]["options"]
        rules["new-rule"] = {**rules["git-force-push"], "default": "ask"}

    team.tune({"stop-check": {"git": "always"}})
    template.change_catalog(change_defaults)
    for flags in (["--dry-run"], []):
        listed = team.run("update", *flags).out.partition("Defaults that change:")[2]
        assert "stop-check.timeout: 120 -> 99. Seconds" in listed
        assert 'stop-check.git: "cloud" -> "never", but your own value holds' in listed
        assert 'guard.new-rule: "off" -> "ask"' in listed
        assert "handoff" not in listed


@pytest.fixture
def clashing(team, template):
    team.write(GUARD, f"# Mine.\n{team.read(GUARD)}{EDIT}")
    template.fix().fix("stop_check.py")
    return team


def test_a_conflict_changes_nothing_and_shows_the_clash(clashing):
    said = clashing.refuses("update", status=1)
    assert all(text in said for text in (GUARD, "# Mine.", "# A fix.", "--conflict theirs"))


@pytest.mark.parametrize(("choice", "first"), [("mine", "# Mine.\n"), ("theirs", "# A fix.\n")])
def test_a_choice_settles_only_the_clashing_lines(clashing, stock, choice, first):
    clashing.run("update", "--conflict", choice)
    assert clashing.read(GUARD) == first + stock.read(f"template/{GUARD}") + EDIT
    assert clashing.read(f"{SCRIPTS}stop_check.py").startswith("# A fix.")


def test_markers_are_reported_and_block_nothing(repo, template):
    clashing = repo.new("guard", template=template)
    clashing.write(GUARD, f"# Mine.\n{clashing.read(GUARD)}")
    template.fix()
    clashing.run("update", "--conflict", "markers", status=1)
    assert clashing.read(GUARD).startswith("<<<<<<< before updating\n# Mine.\n")
    assert "conflict markers" in clashing.run("status", "--check", status=1).out
    assert list(clashing.before_bash("ls").json) == ["systemMessage"]


@pytest.mark.parametrize("choice", ["mine", "theirs", "markers"])
def test_an_edit_to_a_dropped_file_is_a_conflict_and_then_a_patch(team, template, choice):
    dropped, patch = f"{SCRIPTS}.editorconfig", ".claude/ccsetup-edits/.editorconfig.patch"
    edited = team.read(dropped).encode() + b"# Caf\xe9, in Latin-1 and with no line end."
    team.commit().write(dropped, edited)
    template.git("rm", f"template/{dropped}")
    template.commit()
    assert f"Conflict in {dropped}" in team.refuses("update", status=1)
    assert f"only in {patch}" in team.run("update", "--conflict", choice).out
    assert not (team / dropped).exists()
    team.run("status", "--check")
    team.git("checkout", dropped)
    team.git("apply", patch)
    assert (team / dropped).read_bytes() == edited


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("def mine():\n    return helper()\n", "undefined name 'helper'"),
        ("from ccsetup.engine.system.fast import slow\n", "imports slow from"),
        ("import runtime.stakes\n", "imports runtime.stakes"),
        ("def (\n", "not valid Python"),
    ],
)
def test_a_script_that_cannot_run_is_refused_unrun(team, template, edit, cause):
    team.append(GUARD, edit)
    template.fix()
    for flags in ([], ["--conflict", "mine"], ["--dry-run"]):
        assert cause in team.refuses("update", *flags, status=1)
    team.run("update", "--conflict", "theirs")
    assert team.read(GUARD) == template.read(f"template/{GUARD}")
    assert f"+{edit.splitlines()[-1]}" in team.read(".claude/ccsetup-edits/guard.py.patch")


@pytest.mark.parametrize("script", ["guard.py", "dispatch.py"])
def test_a_script_that_fails_on_its_samples_is_refused(team, template, tmp_path, script):
    crash = f"open({str(tmp_path / 'ran')!r}, 'w').gone\n"
    team.replace(f"{SCRIPTS}{script}", "\n\ndef ", f"\n{crash}\n\ndef ")
    template.fix(script)
    team.refuses("update", "--dry-run", status=0)
    assert not (tmp_path / "ran").exists()
    assert "it cannot run: on the sample" in team.refuses("update", status=1)


def test_an_edit_that_changes_a_hooks_answers_is_no_fault(team, template):
    team.write(f"{SCRIPTS}my_rules.py", "ANSWER = None\n")
    team.append(GUARD, "import my_rules\npre_tool_use = lambda event: my_rules.ANSWER\n")
    template.fix()
    assert f"Kept your edits to {GUARD}" in team.run("update").out


def test_the_changelogs_new_entries_are_shown(team, template):
    news = "## 9.0.0\n\n- A fix,\n  on two lines.\n\n### Upgrade steps\n\n- Restart.\n\n"
    template.replace("CHANGELOG.md", "## ", f"{news}## ")
    template.fix().change_catalog(lambda catalog: catalog.update(version="9.0.0"))
    shown = "New in 9.0.0:\n  - A fix, on two lines.\nNew in 9.0.0, upgrade steps:\n  - Restart.\n"
    assert team.run("update", "--dry-run").out.endswith(shown)
    assert team.run("update").out.endswith(shown)
    assert f"9.0.0 ({team.answers['_commit']})" in team.run("status").out


def test_crlf_from_a_checkout_is_no_edit(team, template):
    team.write(GUARD, team.read(GUARD).replace("\n", "\r\n"))
    template.fix()
    assert "Kept" not in team.run("update").out
    assert team.read(GUARD) == template.read(f"template/{GUARD}")


def test_tags_are_followed_and_there_is_no_downgrade(team, template):
    template.git("tag", "v0.9")
    template.fix().git("tag", "v1.0")
    template.fix(note="# Unreleased.\n")
    team.run("update")
    assert team.answers["_commit"] == "v1.0"
    assert "no downgrade" in team.refuses("update", "--ref", "v0.9")
    team.run("update", "--ref", "main")
    assert team.read(GUARD).startswith("# Unreleased.")
    assert "Already up to date" in team.refuses("update", status=0)


def test_a_teammate_with_an_empty_cache_can_update(team, template, tmp_path, monkeypatch):
    team.git("clone", "--quiet", ".", tmp_path / "teammate")
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(tmp_path / "cache"))
    template.fix()
    teammate = Repository(tmp_path / "teammate", template)
    teammate.run("update")
    assert teammate.read(GUARD).startswith("# A fix.")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hooks:", "hooks: [", "line "),
        ("- guard", "- gaurd", "did you mean guard?"),
        ("_commit: ", "_commit: x #", "Correct `_commit`"),
        ("hooks:", "7: x\nhooks:", "the key `7`"),
        ("hooks:", "command_events: {Stop: {1: 2, timeout: 3}}\nhooks:", "the key `1`"),
        ("_src_path:", "_other:", "`_src_path` is missing"),
    ],
)
def test_a_broken_answers_file_is_named(team, old, new, message):
    team.replace(ANSWERS, old, new)
    assert message in team.refuses("update")
