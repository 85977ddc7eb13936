"""`ccsetup rule`, `explain`, and rules in `test`, `replay` and Claude Code. No trigger is run."""

import pytest

from ccsetup.repo.target import CUSTOM, SETTINGS, TUNING
from support import CCSETUP, DESTRUCTIVE, Folder, bash
from support.terminal import DOWN, ENTER, Terminal
from support.transcripts import append, prompt, reply

PNPM = ("use-pnpm", "--command", "npm (install|ci)", "--action", "deny", "--message", "Use pnpm.")


def listed(repo):
    return {each["id"]: each["origin"] for each in repo.run("rule", "list", "--json").json["rules"]}


def test_add_installs_the_hook_and_remove_gives_the_file_back(repo):
    mine = '{\r\n\t"guard": {"publish": "ask"}\r\n}'
    repo.new("guard").write(TUNING, mine)
    repo.run("rule", "add", *PNPM, "--match", "cd a && npm ci", "--pass", "pnpm install")
    repo.run("rule", "add", "mine", "--event", "Notification", "--run", "true", "--local")
    assert "already there" in repo.refuses(
        "rule", "add", "mine", "--event", "Notification", "--run", "true", status=0
    )
    assert "Use pnpm." in repo.before_bash("npm install").out
    assert listed(repo) == {
        "use-pnpm": ".claude/ccsetup.json",
        "mine": ".claude/ccsetup.local.json",
    }
    assert "did you mean use-pnpm" in repo.refuses("rule", "remove", "use-npm")
    repo.run("rule", "remove", "use-pnpm")
    assert repo.read(TUNING) == mine


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "Give the rule's name"),
        (("--ready", "package-manager"), "git-hooks, notify"),
        ((*PNPM, "--match", "yarn"), "does not act on 'yarn'"),
        (("a", "--command", "(", "--action", "deny"), "bad regular expression"),
        (("a", "--action", "deny"), "would stop everything"),
    ],
)
def test_a_rule_that_is_wrong_is_not_written(repo, words, message):
    assert message in repo.new("policy").refuses("rule", "add", *words)


def test_ready_rules_fit_the_repository(repo):
    repo.new("policy").write("pnpm-lock.yaml", "")
    repo.write("packages/api/package.json", {"scripts": {"test": "vitest"}})
    repo.write("packages/api/src/generated/types.ts", "")
    repo.commit()
    for name in ("package-manager", "git-hooks", "generated", "package-checks", "notify"):
        repo.run("rule", "add", "--ready", name)
    rules = {each["id"]: each for each in repo.run("rule", "list", "--json").json["rules"]}
    assert (rules["test-packages-api"]["run"], rules["test-packages-api"]["cwd"]) == (
        "pnpm test",
        "packages/api",
    )
    assert rules["notify-when-waiting"]["origin"].endswith("local.json")
    for command in ("yarn", "git push --no-verify", "rm packages/api/src/generated/types.ts"):
        assert repo.before_bash(command).specific["permissionDecision"] == "deny"
    assert "the examples of keep-git-hooks" in repo.run("test").out


def past_conversation(repo, home):
    def use(number, tool, **given):
        call = {"type": "tool_use", "id": f"t{number}", "name": tool, "input": given}
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": "done"}
        return {**reply(blocks=[call]), "cwd": str(repo.root)}, prompt([result])

    folder = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(repo.root))
    folder.mkdir(parents=True)
    edit = use(2, "Write", file_path=str(repo / "src/a.py"), content="")
    return append(folder / "a.jsonl", prompt("Go."), *use(1, "Bash", command="npm ci"), *edit)


def test_the_questions_end_in_a_rule_that_was_tried(repo, home):
    past_conversation(repo.new("policy"), home)
    terminal = Terminal([*CCSETUP, "rule", "add"], repo.root)
    terminal.at("Which rule?", ENTER).at("When should it act?", ENTER)
    terminal.at("How does the command start?", "npm ci", ENTER).at(
        "What should happen?", DOWN, ENTER
    )
    terminal.at("What is Claude told?", "Careful.", ENTER).at("An example", "npm ci -q", ENTER)
    terminal.at("A name for the rule", "careful", ENTER).at("careful (ask): 1 time")
    assert terminal.at("Add it?", ENTER).finish() == 0
    assert repo.before_bash("npm ci").specific["permissionDecision"] == "ask"


def test_examples_and_replays_only_match(repo, home):
    marks = {"action": "run", "run": f"touch '{repo / 'ran'}'"}
    turn = {"changed": ["src/a.py"], "ran": ["cd a && make test"]}
    rules = [
        {"id": "check", "command": "npm", **marks, "examples": {"match": ["npm ci"]}},
        {
            "id": "test",
            "event": "Stop",
            "changed": ["/src/"],
            "unless": {"ran": "make"},
            **marks,
            "examples": {"match": ["src/a.py"], "pass": ["a.py", turn]},
        },
        {
            "id": "never",
            "tool": "edit",
            "path": ["*.md"],
            "added": "TODO",
            "action": "deny",
            "examples": {"match": ["a.md", "# TODO: a"], "pass": ["a.py"]},
        },
    ]
    repo.new("policy").tune({"policy": {"rules": rules}}).run("test")
    found = repo.run("replay", past_conversation(repo, home), "--json").json["hooks"]["policy"]
    assert [(each["id"], each["fired"]) for each in found["rules"]] == [
        ("check", 1),
        ("test", 1),
        ("never", 0),
    ]
    assert found["rules"][0]["examples"][0]["subject"] == "npm ci"
    rules[0]["examples"]["pass"] = ["npm test"]
    assert "acts on 'npm test'" in repo.tune({"policy": {"rules": rules}}).run("test", status=1).out
    assert not (repo / "ran").exists()


def test_a_release_checks_its_rules_and_teams_add_to_them(repo, stock, tmp_path):
    org = Folder(tmp_path / "org")
    Folder(tmp_path).run("org", "init", "org", "--template", stock.root, "--name", "Acme")
    org.replace("standard.toml", '["redact", "guard"]', '["policy"]')
    rule = '[[options.policy.rules]]\nid = "org"\ncommand = "make"\naction = "deny"\n'
    org.append("standard.toml", f'{rule}examples = {{ match = ["cmake"] }}\n')
    assert "does not act on 'cmake'" in org.refuses("org", "release", "1.0", status=1)
    org.replace("standard.toml", '"cmake"', '"make"')
    org.run("org", "release", "1.0")
    repo.new("policy", template=org).run("rule", "add", *PNPM)
    assert listed(repo) == {"org": "Acme's standard", "use-pnpm": ".claude/ccsetup.json"}
    assert "Acme's standard" in repo.refuses("rule", "remove", "org")
    reasons = repo.run("explain", "make && npm ci", "--json", status=1).json["reasons"]
    assert [each["origin"] for each in reasons] == list(listed(repo).values())


def test_each_action_in_claude_code_with_rules_of_two_levels(repo, home):
    repo.new("policy").run("new", "--user", "--hooks", "policy", "--template", repo.template.root)
    repo.run("rule", "add", "--user", "mine", "--command", "touch asked", "--action", "ask")
    hand_edit = [
        {"id": "no", "command": "touch denied", "action": "deny"},
        {"id": "note", "event": "PostToolUse", "command": "false", "action": "context"},
        {
            "id": "check",
            "event": "Stop",
            "changed": ["made"],
            "action": "run",
            "run": "ls {files}; exit 3",
        },
    ]

    def edit_by_hand(_):
        repo.tune({"policy": {"rules": hand_edit}})
        return bash("touch denied")

    steps = edit_by_hand, *map(bash, ("touch asked", "false", "touch made"))
    seen = repo.commit().claude().run(*steps).seen
    assert [seen.count(f"rule {name}:") for name in ("no", "mine", "note", "check")] == [1] * 4
    assert sorted(path.name for path in repo.root.glob("[adm]*")) == ["made"]


def test_a_slow_command_costs_no_other_reply(repo):
    repo.new("policy,stop-check").write("new.txt", "")
    slow = {"id": "slow", "event": "Stop", "action": "run", "run": "sleep 60"}
    repo.tune({"policy": {"rules": [slow]}, "stop-check": {"git": "always"}})
    settings = repo.settings
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 7
    repo.write(SETTINGS, settings)
    said = repo.fire("Stop").context
    assert "was stopped after" in said
    assert "[STOP-CHECK]" in said


def test_explain_says_what_would_happen_and_does_nothing(installed, home):
    installed.commit().write("notes.txt", "work")
    mark = f"touch '{installed / 'ran'}'"
    installed.write(f"{CUSTOM}mine.hook.json", {"event": "PreToolUse", "command": mark})
    installed.run("rule", "add", "check", "--command", "git", "--run", mark)
    installed.run("config", "set", "guard.publish", "ask", "--local")
    before = installed.snapshot()

    said = installed.run("explain", "cd . && git clean -fd").out
    for text in (
        "git clean -fd",
        "Decision: pass",
        "undo would keep",
        "notes.txt",
        "check would run",
        "hook mine",
    ):
        assert text in said
    denied = installed.run("explain", f"sudo {DESTRUCTIVE}", "--json", status=1).json
    (reason,) = denied["reasons"]
    assert (denied["decision"], reason["hook"], reason["rule"], reason["origin"]) == (
        "deny",
        "guard",
        "git-history",
        "default",
    )
    assert "ccsetup.local.json" in installed.run("explain", "npm publish", status=1).out
    assert installed.snapshot() == before
    assert not list(home.glob(".local/state/ccsetup/*/[psu]*"))


def test_with_no_command_it_explains_the_last_stop(repo):
    assert "stopped nothing" in repo.new("guard,undo").commit().run("explain").out
    repo.write("notes.txt", "work")
    repo.before_bash(DESTRUCTIVE)
    repo.before_bash("git clean -fd")  # undo holds the work, so this is no stop.
    last = repo.run("explain", "--json", status=1).json
    assert (last["command"], last["reasons"][0]["rule"]) == (DESTRUCTIVE, "git-history")
