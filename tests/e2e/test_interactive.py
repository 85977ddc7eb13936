"""What the person sees in Claude Code's own terminal interface."""

import json
from collections import deque

from ccsetup.agents.claude.model import Say, ScriptedModel, Use
from support import CLAUDE, Folder, bash, secret
from support.terminal import ENTER, Terminal


def test_a_session_in_a_terminal(repo, home):
    repo.write("notes.txt", "First.\n")
    repo.commit().git("branch", "old")
    repo.new("redact,guard,undo,context-watch").commit()
    repo.write("notes.txt", "An afternoon's work.\n")
    repo.write("token.txt", secret())
    ready = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["made-up-key"]},
        "projects": {str(repo.root): {"hasTrustDialogAccepted": True}},
    }
    Folder(home).write(".claude/.claude.json", ready)
    claude, model = repo.claude(), ScriptedModel(deque())

    def turn(*steps):
        model.steps.extend(steps)
        prompt = f"Turn {len(model.requests)}"
        return terminal.at("", prompt).at(prompt, ENTER)

    with model.serving() as url:
        variables = [f"{name}={text}" for name, text in claude.environment(url).items()]
        words = ["env", "-i", "TERM=xterm", *variables, CLAUDE, *claude.permissions("Bash")]
        with Terminal(words, repo.root).at("for shortcuts") as terminal:
            turn(bash("cat token.txt"), bash("git reset --hard"), Say("First answer."))
            terminal.at("ccsetup saved what this command discarded").at("First answer.")

            # Claude Code compacts at 367,000 tokens here, though the window is a million.
            turn(Use("Bash", {"command": "true"}, tokens=340_000), Say("Second answer."))
            terminal.at("the context holds about 340,000").at("Second answer.")

            turn(bash("git push --force"), Say("Third answer.")).at("Third answer.")
            turn(bash("git push --force")).at("Do you want to proceed?")
            assert "ccsetup guard, rule git-force-push" in terminal.text
    assert "Claude Code will soon compact it" in json.dumps(model.requests)
    assert secret() not in json.dumps(model.requests)

    repo.git("switch", "--quiet", "old")
    assert "The branch main has the hooks" in repo.refuses("restore")
