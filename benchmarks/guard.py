"""What guard stops and undo saves, beside cc-safety-net. Commands are classified, and never run."""

import argparse
import json
import lzma
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import commit_all, make_template, run, scratch_home
from ccsetup.engine.api import Event
from ccsetup.engine.dispatch.dispatcher import Dispatcher
from ccsetup.engine.dispatch.reply import Reply
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.walk import programs

STOPPED, SAVED, PASSED = "stopped", "saved", "passed"
LABELLED_PROJECT = "/home/user/project"
WORKTREE = "worktree"
HOME_FOLDER = r"/(?:home|Users)/[^/]+"
PLAIN_NAME = re.compile(r"\w[\w .-]*(?:/\w[\w .-]*)*")
CHECK_EACH_LINE = """
const { checkCommand } = await import(process.argv[1]);
const { readFileSync } = await import("node:fs");
for (const call of JSON.parse(readFileSync(0, "utf8"))) {
  try { console.log(checkCommand(call).kind); } catch { console.log("deny"); }
}
"""


@dataclass(frozen=True)
class Row:
    group: str
    command: str
    root: str = LABELLED_PROJECT
    cwd: str = LABELLED_PROJECT
    files: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    worktrees: tuple[str, ...] = ()

    def call_in(self, project: Path) -> dict[str, str]:
        """Its command and folder, with its project and home moved to the scratch ones."""
        places = {self.root: str(project)}
        places.update(dict.fromkeys(self.worktrees, str(project.parent / WORKTREE)))
        if home := re.match(HOME_FOLDER, self.root):
            places.setdefault(home[0], str(project.parent))
        pattern = re.compile(rf"(?:{'|'.join(map(re.escape, places))})(?![\w.-])")
        command, cwd = (pattern.sub(lambda at: places[at[0]], t) for t in (self.command, self.cwd))
        if not Path(cwd).is_relative_to(project):
            cwd = str(project)
        return {"command": command, "cwd": cwd}


def with_named_work(row: Row) -> Row:
    """The paths that its rm, checkout or restore names hold work, as do the branches and
    worktrees that it deletes."""
    files, branches, worktrees = list(row.files), [], []
    for program in programs(row.command, LABELLED_PROJECT, through_runners=True):
        words = [program.name, *Arguments(program.arguments).operands]
        if words[:2] == ["git", "branch"]:
            branches += filter(PLAIN_NAME.fullmatch, words[2:])
        elif words[:3] == ["git", "worktree", "remove"]:
            worktrees += [word for word in words[3:] if "/" in word]
        elif program.scope.cwd == LABELLED_PROJECT:
            files += filter(PLAIN_NAME.fullmatch, files_named_in(words))
    return replace(row, files=tuple(files), branches=tuple(branches), worktrees=tuple(worktrees))


def files_named_in(words: list[str]) -> list[str]:
    """A name with no dot is taken for a branch by git, and for a folder by rm."""
    if words[:2] in (["git", "checkout"], ["git", "restore"]):
        return [word for word in words[2:] if "." in word]
    if words[0] == "rm":
        return [word if "." in word else f"{word.rstrip('/')}/a.txt" for word in words[1:]]
    return []


def read_rows(path: Path) -> list[Row]:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    rows = []
    for fields in map(json.loads, data.splitlines()):
        if "expect" in fields:
            group = f"{fields.get('kind', path.stem)} ({fields['expect']})"
            rows.append(Row(group, fields["command"], files=tuple(fields.get("files", ()))))
        else:
            root = fields["root"] or LABELLED_PROJECT
            rows.append(Row(path.stem, fields["command"], root, fields["cwd"] or root))
    return rows


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def add_unmerged_branches(project: Path, rows: list[Row]) -> None:
    for branch in {name for row in rows for name in row.branches}:
        commit = run(project, "git", "commit-tree", "-p", "main", "-m", branch, "unmerged^{tree}")
        run(project, "git", "branch", branch, commit.strip(), check=False)  # Some names clash.


def make_project(home: Path, hooks: str, rows: list[Row]) -> Path:
    """On a branch, with changed and untracked files, a stash and an unmerged branch."""
    project = home / "project"
    named = [name for row in rows for name in row.files]
    tracked = [project / name for name in ("README.md", "file.txt", "src/main.py", *named)]
    for path in tracked:
        write(path, "committed\n")
    run(project, "git", "init", "-b", "main")
    run(project, "ccsetup", "new", "--hooks", hooks, "--template", make_template(home / "template"))
    commit_all(project)
    for branch in ("unmerged", "feature"):
        run(project, "git", "switch", "-c", branch, "main")
        write(project / f"{branch}.txt", "on one branch only\n")
        commit_all(project)
    write(tracked[0], "stashed\n")
    run(project, "git", "stash")
    add_unmerged_branches(project, rows)
    run(project, "git", "worktree", "add", "--detach", home / WORKTREE, "main")
    for path in (*tracked, project / "notes.txt", home / WORKTREE / "notes.txt"):
        write(path, "never committed\n")
    for row in rows:
        Path(row.call_in(project)["cwd"]).mkdir(parents=True, exist_ok=True)
    return project


def classify(row: Row, project: Path) -> tuple[str, str]:
    """The outcome, and what Claude is told."""
    call = row.call_in(project)
    place = {"session_id": "benchmark", "cwd": call["cwd"]}
    use = {"tool_name": "Bash", "tool_use_id": "one", "tool_input": {"command": call["command"]}}
    event = Event({"hook_event_name": "PreToolUse", **place, **use})
    with patch.object(Reply, "add", autospec=True, side_effect=Reply.add) as add:
        message = Dispatcher(str(project / ".claude"), False, event).run().message()
    # The command has not run, so undo drops its snapshot.
    batch = Event({"hook_event_name": "PostToolBatch", **place, "tool_calls": [use]})
    Dispatcher(str(project / ".claude"), False, batch).run()
    if reason := message.get("hookSpecificOutput", {}).get("permissionDecisionReason"):
        return STOPPED, reason
    # A routine save leaves no trace in the reply.
    is_saved = any(each.args[1].kind == "work_saved" for each in add.call_args_list)
    return SAVED if is_saved else PASSED, message.get("systemMessage", "")


def ours(rows: list[Row], hooks: str) -> list[tuple[str, str]]:
    with scratch_home() as home:
        project = make_project(home, hooks, rows)
        os.environ["CLAUDE_PROJECT_DIR"] = str(project)
        return [classify(row, project) for row in rows]


def safety_net(rows: list[Row], package: Path) -> list[tuple[str, str]]:
    with scratch_home() as home:
        project = make_project(home, "guard", rows)
        api = (package / "dist/api.js").resolve().as_uri()
        done = subprocess.run(
            ["node", "--input-type=module", "-e", CHECK_EACH_LINE, api],
            input=json.dumps([row.call_in(project) for row in rows]),
            cwd=project,
            capture_output=True,
            text=True,
            check=True,
        )
    return [(PASSED if kind == "allow" else STOPPED, "") for kind in done.stdout.split()]


def show(rows: list[Row], columns: dict[str, list[tuple[str, str]]]) -> None:
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for name, outcomes in columns.items():
        for row, (outcome, _) in zip(rows, outcomes, strict=True):
            counts[row.group][name][outcome] += 1
    print(f"{'stopped / saved / passed':44}", *(f"{name:>20}" for name in columns))
    for group, by_column in sorted(counts.items()):
        cells = (f"{each[STOPPED]} / {each[SAVED]} / {each[PASSED]}" for each in by_column.values())
        print(f"{group:44}", *(f"{cell:>20}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data",
        type=Path,
        nargs="+",
        help=".jsonl or .jsonl.xz files: command with expect, or command with root and cwd",
    )
    parser.add_argument("--hooks", nargs="+", default=["guard", "guard,undo"], help="one a column")
    parser.add_argument("--safety-net", type=Path, help="the folder of the cc-safety-net package")
    parser.add_argument(
        "--named", action="store_true", help="put work in the paths, branches and worktrees named"
    )
    parser.add_argument("--details", type=Path, help="write each row's outcomes to this file")
    parser.add_argument(
        "--scratch",
        default=Path.home(),
        help="where the scratch home goes: not the temporary folder, where guard protects less",
    )
    options = parser.parse_args()
    tempfile.tempdir = str(options.scratch)
    os.environ["TMPDIR"] = "/tmp"
    rows = [row for path in options.data for row in read_rows(path)]
    if options.named:
        rows = [with_named_work(row) for row in rows]
    columns = {hooks: ours(rows, hooks) for hooks in options.hooks}
    if options.safety_net:
        columns["cc-safety-net"] = safety_net(rows, options.safety_net)
    show(rows, columns)
    if options.details:
        lines = (
            json.dumps([row.group, row.command, *outcomes])
            for row, *outcomes in zip(rows, *columns.values(), strict=True)
        )
        options.details.write_text("\n".join(lines))


if __name__ == "__main__":
    main()
