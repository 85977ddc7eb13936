"""The tutorial's commands are run in order, and must print what it shows."""

import re
import shlex

from support import CCSETUP, Repository, bash, secret, untagged
from support.docs import blocks, page
from support.terminal import ENTER, Terminal


def test_the_tutorial(tmp_path, template):
    here = Repository(tmp_path, template)

    def run(line):
        nonlocal here
        program, *words = shlex.split(line)
        if program == "cd":
            here = Repository(here / words[0], template)
            return ""
        if line == "ccsetup new":  # From a template in which the test can release a fix.
            wizard = Terminal([*CCSETUP, "new", "--template", template.root], here.root)
            assert wizard.at("Which hooks?", ENTER).at("Write these?", ENTER).finish() == 0
            return wizard.text
        if program == "claude":
            step = bash(words[0].removeprefix("Run "))
            return here.claude().run(step, prompt=words[0]).seen
        if line == "ccsetup update":
            template.fix()
        if program == "ccsetup":
            return here.run(*words, status=int(words[0] == "explain")).out
        return here.spawn("sh", "-c", line).out

    printed = ""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page("tutorial.md")):
        if language == "sh":
            printed = "".join(map(run, block.splitlines()))
        else:
            assert block.strip() in printed


def test_the_readmes_session(repo):
    repo.write("notes.txt", "First draft\n")
    repo.new("redact,guard,undo").commit().append("notes.txt", "An hour of work\n")
    repo.write(".env", f"GITHUB_TOKEN={secret()}\n")
    (session,) = blocks(page("../README.md"), "text")
    commands = re.findall(r"Claude runs +(.+)", session)
    shown = repo.claude().run(*map(bash, commands)).seen + repo.run("undo").out
    for line in re.findall(r"(?:Claude reads|You see) +(.+)", untagged(session)):
        assert line.partition(" To bring it back")[0] in untagged(shown)
    assert "An hour of work" in repo.read("notes.txt")
