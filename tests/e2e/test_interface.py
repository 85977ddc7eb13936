"""The released flags, exit codes, JSON keys, answers and option keys. These lists only grow."""

import re

import pytest

from ccsetup.engine import api
from ccsetup.repo.target import SCRIPTS
from support import EDIT, GUARD, HOOK_CATALOG, Folder
from support.transcripts import append, prompt, reply

FLAGS = {
    "new": "--yes -y --template --ref --dry-run --hooks --set --shell",
    "update": "--ref --template --conflict --dry-run --yes -y",
    "list": "--json",
    "add": "--dry-run --yes -y",
    "remove": "--force --dry-run --yes -y",
    "uninstall": "--force --dry-run --yes -y",
    "status": "--offline --json --check --template",
    "diff": "--json",
    "accept": "--dry-run",
    "restore": "--force --dry-run",
    "sync": "--force --dry-run --json --check",
    "create": "--dry-run --event",
    "config list": "--json",
    "config get": "--json",
    "config set": "--local --dry-run",
    "config unset": "--local --dry-run",
    "doctor": "--dry-run --json --fix",
    "test": "--json --all --live --claude",
    "report": "--json",
    "replay": "--json --set",
    "logs": "--json --hook --failures -n --lines -f --follow",
    "explain": "--json",
    "rule add": "--id --ready --event --command --path --action --run --match --pass --local",
    "rule list": "--json",
    "rule remove": "--local --dry-run",
    "undo": "--list --dry-run --json",
    "org init": "--template --ref --dry-run --name",
    "org release": "--dry-run --notes",
    "org upgrade": "--template --ref --dry-run --conflict",
    "export plugin": "--dry-run",
    "export managed": "--marketplace",
    "fleet status": "--manifest --json --jobs --fetch",
    "fleet update": "--manifest --ref --dry-run --json --branch --push --jobs --pr --draft",
}
OPTION = "key value default description origin locked"
# For each command: its exit code in the repository below, and the keys of its JSON. "a.b" is the
# key b of each item of the list a.
REPORTS = {
    "list": (0, "hooks.name hooks.summary hooks.installed hooks.enabled hooks.required"),
    "config get squeeze.limit": (0, OPTION),
    "config list": (0, "problems " + " ".join(f"options.{key}" for key in OPTION.split())),
    "status": (0, "version template standard hooks update update_checked drift"),
    "status --check": (1, "edited missing broken wiring tuning breaches"),
    "diff": (0, "edits.file edits.diff"),
    "sync --check": (1, "in_sync differences.file differences.changed"),
    "doctor": (1, "findings.id findings.severity findings.file findings.message findings.fix"),
    "test": (
        0,
        "ok results.hook results.case results.live results.ok results.model_sees "
        "results.milliseconds results.problem",
    ),
    "report one.jsonl": (
        0,
        "transcripts unreadable_lines characters estimated_tokens tool_output_share by_kind "
        "by_tool by_command largest squeeze_estimates.limit squeeze_estimates.outputs "
        "squeeze_estimates.characters_saved hooks",
    ),
    "replay one.jsonl --set squeeze.limit=900": (
        0,
        "transcripts unreadable_lines characters problems failures hooks before",
    ),
    "logs": (0, "records.time records.hook records.outcome records.message"),
    "fleet status": (
        1,
        "repositories.repository repositories.state repositories.version repositories.behind "
        "repositories.edited repositories.broken repositories.breaches repositories.findings "
        "repositories.detail",
    ),
    "fleet update": (
        0,
        "repositories.repository repositories.state repositories.from repositories.to "
        "repositories.files repositories.kept_edits repositories.pushed repositories.diff "
        "repositories.detail",
    ),
}
OPTIONS = {
    "squeeze": "limit budget skip failed-commands",
    "redact": "patterns allow failed-commands",
    "guard": "git-reset git-discard git-clean git-stash-drop git-branch-delete git-force-push "
    "git-remote-delete git-worktree-remove git-history delete-project delete-home delete-outside "
    "disk-overwrite rules",
    "format-check": "formatters custom fix timeout",
    "context-watch": "threshold",
    "stop-check": "git command timeout",
    "handoff": "max-age",
}
RUNTIME_NAMES = "Event Result add_context ask deny replace_output tell_person"
EVENT_MEMBERS = (
    "name payload session_id transcript_path cwd project_dir tool_name tool_input command "
    "commands file_path prompt output stop_hook_active is_replay options mask log"
)


def keys_of(data):
    keys = set(data)
    for key, value in data.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            keys |= {f"{key}.{inner}" for inner in value[0]}
    return keys


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, tmp_path):
    described = Folder(tmp_path).run(*command.split(), "--help").out
    offered = set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", described))
    assert {*FLAGS[command].split(), "-C", "--user"} <= offered


def test_exit_codes_and_json_keys(repo):
    repo.new("guard,squeeze").append(GUARD, EDIT)
    repo.write(".claude/settings.local.json", {"hooks": {"Stopp": []}})
    repo.before_bash("git push --force")
    append(repo / "one.jsonl", prompt("Hello"), reply())
    for command, (status, keys) in REPORTS.items():
        data = repo.run(*command.split(), "--json", status=status).json
        assert set(keys.split()) <= keys_of(data), command


@pytest.mark.parametrize("words", ["", "nothing", "status --nothing", "add nothing", "status"])
def test_bad_usage_exits_2(repo, words):
    assert repo.refuses(*words.split())


def test_answers_are_taken_and_recorded(repo):
    given = ("--data", 'hooks=["guard"]', "--data", "shell=powershell")
    repo.copier("copy", *given, repo.template.root, ".")
    assert {"_commit", "_src_path", "wiring_id"} <= set(repo.answers)
    assert (repo.answers["hooks"], repo.answers["shell"]) == (["guard"], "powershell")
    assert (repo / SCRIPTS / "run.ps1").exists()


@pytest.mark.parametrize("hook", OPTIONS)
def test_option_keys(hook):
    assert set(OPTIONS[hook].split()) <= set(HOOK_CATALOG["hooks"][hook]["options"])


def test_the_api_for_custom_hooks():
    assert set(RUNTIME_NAMES.split()) <= set(api.__all__)
    event = api.Event({"hook_event_name": "Stop"})
    assert set(EVENT_MEMBERS.split()) <= set(dir(event))
