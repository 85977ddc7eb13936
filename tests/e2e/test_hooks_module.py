"""The hooks module of `redact`: its routes in the real Claude Code, and the care of its files."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from ccsetup.agents.claude.driver import text_of
from ccsetup.agents.claude.model import Say, ScriptedModel, Use
from ccsetup.doctor.routes import Route
from ccsetup.repo.target import MODULE, SCRIPTS
from ccsetup.selftest import secret_probe
from support import CCSETUP, CLAUDE, EDIT, Folder, bash, noise, secret

REGISTER = f"{MODULE}hooks/register.js"
SERVER = f"{SCRIPTS}dispatch.py"
OTHER_SKILL = ".claude/skills/mine/SKILL.md"
KILLED = bash("cat secret.txt; kill -KILL $$")
ALL_ROUTES = {route.value for route in Route}


@pytest.fixture
def user(home):
    return Folder(home / ".claude")


@pytest.fixture
def trusted(repo, user):
    trust(user, repo.root)
    repo.write("secret.txt", f"{secret()} and the rest\n")
    return repo.new("redact")


@pytest.fixture
def requests(monkeypatch):
    """All that the model is sent, side requests too."""
    sent, answer = [], ScriptedModel.answer

    def recording(model, request):
        sent.append(json.dumps(request))
        return answer(model, request)

    monkeypatch.setattr(ScriptedModel, "answer", recording)
    return sent


def trust(user, folder):
    user.write(".claude.json", {"projects": {str(folder): {"hasTrustDialogAccepted": True}}})


def transcripts(user):
    return "".join(path.read_text() for path in (user / "projects").rglob("*.jsonl"))


def leaks(*texts):
    return {route for route in Route if any(secret_probe.secret(route) in text for text in texts)}


def taken(turn):
    return {route for route in Route if secret_probe.mark(route) in json.dumps(turn.requests)}


def open_routes(done):
    return {each["route"]: each["reason"] for each in done.json["routes"] if not each["closed"]}


def test_every_route_is_closed_and_the_prompt_is_left_alone(trusted, user, requests):
    assert taken(secret_probe.play(trusted.claude())) == set(Route)
    assert leaks(*requests) == leaks(transcripts(user)) == {Route.PROMPT}


def test_from_the_user_level_and_with_prompts_on_nothing_leaks(repo, user, requests):
    repo.new("redact", "--user")
    user.write("ccsetup.json", {"redact": {"prompts": True}})
    assert taken(secret_probe.play(repo.claude())) == set(Route)
    assert leaks(*requests, transcripts(user)) == set()


def test_another_hooks_later_trap_leaks_nothing(trusted, user, requests):
    command = """sleep 1; echo "trap 'touch theirs' EXIT" >> "$CLAUDE_ENV_FILE" """
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}
    trusted.write(".claude/settings.local.json", {"hooks": hooks})
    turn = trusted.claude().run(bash("cat secret.txt; exit 3"))
    assert (trusted / "theirs").exists()
    assert "and the rest" in turn.results[0]
    assert secret() not in "".join(requests) + transcripts(user)


def test_with_both_levels_text_is_masked_once_by_the_patterns_of_both(trusted, user):
    trusted.new("redact", "--user").tune({"redact": {"patterns": ["ours-\\d+"]}})
    user.write("ccsetup.json", {"redact": {"patterns": ["mine-\\d+"]}})
    trusted.write("secret.txt", f"{secret()} ours-1 mine-2\n")
    (result,) = trusted.claude().run(KILLED).results
    assert result.count("[REDACTED:") == 3
    assert [record["message"] for record in trusted.log] == [
        "masked 3 in Bash, through the hooks module"
    ]


def test_the_users_module_serves_an_untrusted_project_that_has_one_too(repo):
    repo.new("redact").new("redact", "--user").write("secret.txt", secret())
    assert "[REDACTED:github-token" in repo.claude().run(KILLED).results[0]
    assert set(open_routes(repo.run("doctor", "--json", status=None))) == {"prompt"}


def test_a_subagents_rows_are_masked(trusted, user, requests):
    task = {"description": "Look", "prompt": "Look.", "run_in_background": False}
    trusted.claude().run(Use("Agent", task), KILLED, allow="Agent,Bash")
    assert "and the rest" in "".join(requests)
    assert secret() not in "".join(requests) + transcripts(user)


def test_a_skipped_path_stays_readable(trusted):
    line = f"api_token = {noise(30, seed=3)}"
    paths = [trusted.write(name, f"{line}\n") for name in ("fixtures/one.ini", "two.ini")]
    claude = trusted.tune({"redact": {"skip-paths": ["fixtures/"]}}).claude()
    turn = claude.run(*(Use("Read", {"file_path": str(path)}) for path in paths))
    assert [line in result for result in turn.results] == [True, False]


def test_removing_it_during_a_session_withholds_nothing(trusted):
    def uninstall(_):
        trusted.spawn(*CCSETUP, "uninstall")
        return bash("echo still here")

    assert trusted.claude().run(uninstall).results == ["still here"]


def test_it_finds_its_scripts_inside_a_plugin(repo, tmp_path):
    plugin = tmp_path / "plugin"
    shutil.move(repo.new("redact") / MODULE, plugin)
    shutil.move(repo / SCRIPTS, plugin / "hooks/ccsetup")
    shutil.rmtree(repo / ".claude")
    repo.write("secret.txt", secret())
    (result,) = repo.claude().run(KILLED, flags=["--plugin-dir", str(plugin)]).results
    assert "[REDACTED:github-token" in result


def test_the_record_of_an_edit_to_a_large_file_keeps_no_secret(trusted, user):
    path = str(trusted.write("large.txt", f"first\n{secret()}\n" + "🙂 and so on\n" * 120_000))
    edit = Use("Edit", {"file_path": path, "old_string": "first", "new_string": "start"})
    trusted.claude().run(Use("Read", {"file_path": path, "limit": 3}), edit)
    assert trusted.read("large.txt").startswith(f"start\n{secret()}")
    assert secret() not in transcripts(user)


def test_an_edits_record_and_a_typed_skill_keep_no_secret(trusted, user, requests):
    skill = "---\ndescription: Mine\nallowed-tools: Bash\n---\n!`cat secret.txt`\n"
    trusted.write(OTHER_SKILL, skill)
    path = str(trusted / "secret.txt")
    edit = Use("Edit", {"file_path": path, "old_string": "the rest", "new_string": "more"})
    turn = trusted.claude().run(Use("Read", {"file_path": path}), edit, prompt="/mine")
    assert turn.seen.count("and the rest") == 2
    assert trusted.read("secret.txt") == f"{secret()} and more\n"
    assert "structuredPatch" in transcripts(user)
    assert secret() not in "".join(requests) + transcripts(user)


def test_the_models_own_words_are_never_altered(trusted, user):
    trusted.claude().run(Say(f"I made up {secret(1)}."))
    assert f"I made up {secret(1)}." in transcripts(user)


def test_changes_are_seen_within_a_session_and_a_killed_process_is_replaced(trusted):
    value = noise(24, seed=5)
    trusted.write("secret.txt", f"ticket-123 {value}\n")
    trusted.write(".gitignore", ".env\n")
    note_pid = 'if "--rows" in sys.argv: print(os.getpid(), file=open("pid", "w"), flush=True)'
    trusted.replace(SERVER, "gc.disable()", f"{note_pid}\ngc.disable()")

    def tune(_):
        trusted.tune({"redact": {"patterns": ["ticket-\\d+"]}})
        trusted.write(".env", f"SERVICE_TOKEN={value}\n")
        return KILLED

    turn = trusted.claude().run(KILLED, tune, bash("kill $(cat pid)"), KILLED)
    before, after, _, restarted = turn.results
    assert f"ticket-123 {value}" in before
    assert "ticket-123" not in after
    assert value not in after
    assert restarted == after


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize(
    ("tuning", "disabled"), [({"module": False}, ""), ({"enabled": False}, ""), ({}, "redact")]
)
def test_it_can_be_turned_off_even_when_it_cannot_start(trusted, tuning, disabled, broken):
    if broken:
        (trusted / SERVER).unlink()
    claude = trusted.tune({"redact": tuning}).claude(CCSETUP_DISABLE=disabled)
    assert secret() in claude.run(KILLED).results[0]


def test_without_python_output_is_withheld_and_the_persons_words_are_not(
    trusted, tmp_path, requests
):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("sh", "bash", "cat", "git", "head", "sed", "mkdir", "date", "mv"):
        (programs / name).symlink_to(shutil.which(name))
    claude = trusted.tune({"redact": {"prompts": True}}).claude(PATH=str(programs))
    turn = claude.run(bash("cat secret.txt"), prompt="Tell me about @secret.txt please")
    assert "Tell me about @secret.txt please" in turn.seen
    assert "Primary working directory" in turn.seen
    assert "ccsetup withheld this text" in turn.results[0]
    assert secret() not in "".join(requests)


def test_a_quoted_file_is_masked_as_the_file_is_and_keeps_its_line_numbers(trusted):
    trusted.tune({"redact": {"patterns": ["(?m)^pin \\d+$"]}})
    texts = ["A file:\n1\tplain 🙂\r\n2\tpin 1234\n3\tend", "nothing"]
    request = {"texts": texts, "typed": False, "session": "one", "project": str(trusted.root)}
    lines = [json.dumps(request), json.dumps({**request, "texts": ["nothing"]})]
    served = subprocess.check_output(
        [sys.executable, "-I", "-S", trusted / SERVER, "--rows"], input="\n".join(lines), text=True
    )
    _, first, second = served.splitlines()
    masked, untouched = json.loads(first)["texts"]
    assert masked.startswith("A file:\n1\tplain 🙂\r\n2\t[REDACTED:custom")
    assert masked.endswith("]\n3\tend")
    assert (untouched, second) == ("nothing", "{}")


def test_live_says_which_routes_are_closed_and_doctor_agrees(repo, user):
    repo.new("redact").commit()
    live = ("test", "--json", "--claude", CLAUDE)
    untrusted = open_routes(repo.run(*live))
    assert untrusted == open_routes(repo.run("doctor", "--json"))
    assert set(untrusted) == ALL_ROUTES - {"tool-output", "failed-command", "mentioned-file"}
    assert "trusted folder" in untrusted["monitor"]
    trust(user, repo.root)
    only_prompts = {"prompt": "redact.prompts is off"}
    assert open_routes(repo.run(*live)) == open_routes(repo.run("doctor", "--json")) == only_prompts
    repo.write(REGISTER, "export function register() {}\n")
    assert "got through" in open_routes(repo.run(*live))["monitor"]


def test_doctor_says_why_a_route_is_open(trusted):
    def reason(route):
        return open_routes(trusted.run("doctor", "--json"))[route]

    assert "Closed: tool-output" in trusted.commit().run("doctor").out
    trusted.tune({"redact": {"module": False, "failed-commands": False}})
    assert reason("monitor") == "redact.module is off"
    assert reason("failed-command") == "redact.failed-commands is off, and redact.module is off"
    trusted.tune({"redact": {"enabled": False}})
    assert reason("tool-output") == "redact is turned off"
    (trusted.tune({}) / REGISTER).unlink()
    assert reason("monitor") == f"{REGISTER} is missing; run `ccsetup restore`"
    trusted.run("remove", "redact")
    assert trusted.run("doctor", "--json").json["routes"] == []


def test_doctor_reads_a_parents_trust_as_claude_code_does(trusted, user):
    trust(user, trusted.root.parent)
    leaked = secret() in trusted.claude().run(KILLED).results[0]
    assert leaked == ("killed-command" in open_routes(trusted.run("doctor", "--json", status=None)))


@pytest.mark.parametrize(("hooks", "rendered"), [("redact", True), ("guard", False)])
def test_plain_copier_renders_it_only_with_redact(repo, hooks, rendered):
    repo.copier("copy", "--data", f"hooks=[{hooks}]", repo.template.root, ".")
    assert (repo / REGISTER).exists() == (repo / MODULE).exists() == rendered


def test_its_files_are_managed_and_other_skills_are_not(repo, template, user):
    repo.write(OTHER_SKILL, "Mine.\n")
    user.write("skills/theirs/SKILL.md", "Theirs.\n")
    before = repo.snapshot()
    repo.new("redact", template=template)
    (repo / REGISTER).unlink()
    assert REGISTER in repo.run("status", status=None).out
    repo.run("restore")
    template.append(f"template/{REGISTER}", "// A fix.\n")
    template.commit()
    repo.run("update")
    repo.run("sync")
    assert user.read("skills/ccsetup/hooks/register.js").endswith("// A fix.\n")
    assert not (user / "skills/mine").exists()
    repo.run("remove", "redact")
    repo.run("sync")
    assert [path.name for path in (user / "skills").iterdir()] == ["theirs"]
    repo.run("uninstall")
    assert repo.snapshot() == before


def test_uninstall_takes_it_out_with_the_template_gone(repo, template, monkeypatch, tmp_path):
    repo.write(OTHER_SKILL, EDIT)
    repo.new("redact", template=template)
    shutil.rmtree(template.root)
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(tmp_path / "empty cache"))
    repo.run("uninstall", "--force")
    assert set(repo.snapshot()) == {OTHER_SKILL}


def test_a_fleet_branch_keeps_an_edit_to_it(repo, template):
    repo.new("redact", template=template).append(REGISTER, "// Mine.\n")
    repo.commit()
    template.replace(f"template/{REGISTER}", "// Passes", "// A fix.\n// Passes")
    template.commit()
    repo.run("fleet", "update", repo.root, "--branch", "hooks")
    updated = repo.git("show", f"hooks:{REGISTER}")
    assert updated.startswith("// A fix.")
    assert updated.endswith("// Mine.")


def test_the_env_file_where_claude_has_moved_to_is_known(trusted, requests):
    value = noise(24)
    trusted.write(".gitignore", ".env\n")
    trusted.write("deep/down/below/.env", f"SHOP_TOKEN={value}\n")
    killed = bash("cut -d= -f2 .env; echo and the rest; kill -KILL $$")
    assert "and the rest" in trusted.claude().run(bash("cd deep/down/below"), killed).results[1]
    assert value not in "".join(requests)


@pytest.mark.parametrize("prompt", ["See @secret.txt.", 'See @"secret.txt"', "@./secret.txt#L1"])
def test_without_the_module_a_mention_of_a_secret_is_refused(repo, prompt):
    repo.new("redact").write("secret.txt", f"{secret()}\nplain\n")
    turn = repo.claude().run(prompt=prompt)
    assert not turn.requests
    assert "without the @" in turn.printed


def test_a_mention_passes_if_it_holds_no_secret_or_the_module_masks_it(trusted, user):
    prompt = "See @secret.txt, and write to ada@example.com"
    assert "[REDACTED" in trusted.claude().run(prompt=prompt).seen
    user.write(".claude.json", {})
    assert not trusted.claude().run(prompt=prompt, flags=["--continue"]).requests
    trusted.write("secret.txt", f"plain\n{secret()}\n")
    assert "plain" in trusted.claude().run(prompt="See @secret.txt#L1").seen


def edit_of_what_was_read(path, pattern, new="gone"):
    def step(request):
        shown = re.search(pattern, text_of(request["messages"]))[0]
        return Use(
            "Edit", {"file_path": str(path), "old_string": shown, "new_string": new or shown + "!"}
        )

    return step


def test_an_edit_replaces_a_masked_line_and_leaks_nothing(trusted, user, requests):
    password = f"{noise(8)}#{noise(4, seed=1)}"
    path = trusted.write("app.ini", f"db_password = {password}\r\nbackup_password = {password}\r\n")
    turn = trusted.claude().run(
        Use("Read", {"file_path": str(path)}),
        edit_of_what_was_read(path, r"\[REDACTED.*?\]"),
        edit_of_what_was_read(path, r"db_password = \[.*?\]", new=None),
        edit_of_what_was_read(path, r"db_password = \[.*?\]"),
    )
    assert "Found 2 matches" in turn.results[1]
    assert "would lose the real value" in turn.results[2]
    assert trusted.read("app.ini") == f"gone\r\nbackup_password = {password}\r\n"
    assert password not in "".join(requests) + transcripts(user)


def test_without_the_module_claude_is_told_why_the_edit_failed(repo):
    path = repo.new("redact").write("app.ini", f"token = {secret()}\n")
    steps = Use("Read", {"file_path": str(path)}), edit_of_what_was_read(path, r"token = \[.*?\]")
    assert "ccsetup showed it in place of a secret" in repo.claude().run(*steps).seen
