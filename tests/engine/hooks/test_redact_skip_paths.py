import pytest

import redact
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.tuning import Tuning
from support import HOOK_CATALOG, Folder, noise, secret, untagged

GUESS = f"password={noise(14)}"
MASKED = "password=[REDACTED:password]"


@pytest.fixture
def project(repo):
    for name in ("fixtures/a.ini", "fixtures/real.ini", "app.ini", "a.sample", "a.sample-1-b"):
        repo.write(name, GUESS)
    return repo


def seen(folder, tool, given, text, **options):
    skipped = ["/fixtures/*", "!real.ini", "*.sample"]
    options = {"patterns": ["acme-\\d+"], "allow": [], "skip-paths": skipped, **options}
    payload = {"tool_name": tool, "tool_input": given, "tool_response": {"content": text}}
    event = Event({"hook_event_name": "PostToolUse", "cwd": str(folder.root), **payload}, options)
    result = redact.post_tool_use(event)
    return untagged(result.value["content"]) if result else text


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("fixtures/a.ini", GUESS),
        ("fixtures/../a.sample", GUESS),
        ("fixtures/real.ini", MASKED),
        ("fixtures/../app.ini", MASKED),
        ("fixtures/link", MASKED),
        ("../outside.sample", MASKED),
    ],
)
def test_a_file_counts_by_its_real_path(project, path, wanted):
    (project / "fixtures/link").symlink_to("../app.ini")
    project.write("../outside.sample", GUESS)
    assert seen(project, "Read", {"file_path": str(project / path)}, GUESS) == wanted
    assert seen(project, "Grep", {"path": path}, f"1:{GUESS}") == f"1:{wanted}"


def test_only_guesses_are_lifted(project, monkeypatch):
    monkeypatch.setenv("A_TOKEN", noise(20, seed=2))
    text = f"{GUESS}\n{secret()} acme-1 {noise(20, seed=2)}"
    wanted = f"{GUESS}\n[REDACTED:github-token] [REDACTED:custom] [REDACTED:known-secret]"
    assert seen(project, "Read", {"file_path": "a.sample"}, text) == wanted


@pytest.mark.parametrize(("name", "wanted"), [("session.append", GUESS), ("PostToolUse", MASKED)])
def test_it_counts_for_the_modules_rows_and_not_for_what_a_hook_says(project, name, wanted):
    call = {"tool_name": "Read", "tool_input": {"file_path": "a.sample"}, "cwd": str(project.root)}
    options = {"patterns": [], "allow": [], "skip-paths": ["*.sample"]}
    assert untagged(Event({"hook_event_name": name, **call}, options).mask(GUESS)) == wanted


def test_grep_goes_by_the_file_of_each_line(project):
    skipped = ["fixtures/a.ini:1:", "fixtures/a.ini-2-", f"{project / 'a.sample'}:"]
    others = ["app.ini:1:", "a.sample-1-b:1:", "app.ini:1:a.sample:1:"]
    text = "\n".join(f"{start} {GUESS}" for start in skipped + others)
    lines = seen(project, "Grep", {}, text).split("\n")
    assert [line.split()[-1] for line in lines] == [GUESS] * 3 + [MASKED] * 3


def test_in_a_worktree_patterns_start_at_its_root(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    project.commit().git("worktree", "add", "--quiet", ".claude/worktrees/one")
    tree = Folder(project / ".claude/worktrees/one")
    assert seen(tree, "Read", {"file_path": "fixtures/a.ini"}, GUESS) == GUESS


def test_a_standard_can_lock_it():
    standard = Standard({"name": "Acme", "locked": ["redact.skip-paths"]})
    tuning = Tuning(Catalog(HOOK_CATALOG), standard)
    tuning.apply({"redact": {"skip-paths": ["*"]}}, "ccsetup.json")
    assert tuning.values["redact"]["skip-paths"] == []
    assert len(tuning.breaches) == 1


def test_with_both_installs_a_path_counts_where_both_have_it(project, home):
    def is_skipped(name):
        given = {"tool_input": {"file_path": name}, "tool_response": {"file": {"content": GUESS}}}
        return not project.fire("PostToolUse", tool_name="Read", **given).out

    project.new("redact", "--user").new("redact")
    project.tune({"redact": {"skip-paths": ["fixtures/", "*.sample"]}})
    Folder(home).write(".claude/ccsetup.json", {"redact": {"skip-paths": ["*.ini", "!real.ini"]}})
    names = ["fixtures/a.ini", "fixtures/real.ini", "a.sample", "app.ini"]
    assert list(filter(is_skipped, names)) == ["fixtures/a.ini"]
    Folder(home).replace(".claude/hooks/ccsetup/catalog.json", '"skip-paths"', '"before-it"')
    assert not is_skipped("fixtures/a.ini")


@pytest.mark.parametrize("loads_module", [False, True])
def test_claude_reads_a_fixture_as_it_is(project, home, loads_module):
    trust = {str(project.root): {"hasTrustDialogAccepted": loads_module}}
    Folder(home).write(".claude/.claude.json", {"projects": trust})
    project.new("redact").tune({"redact": {"skip-paths": ["fixtures/"]}})
    turn = project.claude().run(
        Use("Read", {"file_path": str(project / "fixtures/a.ini")}),
        Use("Read", {"file_path": str(project / "app.ini")}),
        Use("Grep", {"pattern": "password", "glob": "*.ini", "output_mode": "content"}),
    )
    fixture, real, hits = map(untagged, turn.results)
    assert GUESS in fixture
    assert MASKED in real
    assert f"fixtures/a.ini:1:{GUESS}" in hits
    assert f"app.ini:1:{MASKED}" in hits
