"""The commands in the tables are only classified."""

import json

import pytest

import protect
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.repo.target import TUNING
from support import CCSETUP, HOOK_CATALOG, Folder, bash
from support.terminal import DOWN, ENTER, SPACE, Terminal

PATHS = ["uv.lock", "/db/migrations/", "/conf/*.yml", "!/conf/local.yml", "/linked.txt"]
BRANCHES = ["main", "release/*"]
FILES = "uv.lock db/migrations/1.sql conf/app.yml src/a.py real.txt node_modules/x/uv.lock"

WRITES = r"""
echo a > uv.lock
cd src && echo a >> ../uv.lock
cat > db/migrations/$(date +%s).sql
sed -i s/a/b/ uv.lock
sed -i '' -e s/a/b/ conf/*.yml
sed -Ei.bak s/a/b/ uv.lock
perl -pi -e s/a/b/ uv.lock
echo a | sudo tee -a uv.lock
mv uv.lock /tmp/x
mv src/a.py db/migrations
mv db old
cp /tmp/none/uv.lock .
cp -t conf new.yml
cp -r spare/. .
install -m 644 src/a.py uv.lock
ln -sf src/a.py uv.lock
rsync -a spare/ ./
rsync -a --delete src/ conf
rm *.lock
rm -rf db
truncate -s 0 uv.lock
dd if=src/a.py of=uv.lock
sort -uo uv.lock src/a.py
curl -sSLo uv.lock localhost
wget --output-document=uv.lock localhost
awk -i inplace -v n=1 'NR > n' uv.lock
yq -i '.a = 1' conf/app.yml
find . -name '*.sql' -delete
find conf -type f -exec sed -i s/a/b/ {} +
find . -name '*.lock' | xargs rm
git rm -r db
git -C db mv migrations old
echo a > alias
echo a > real.txt
echo a > shortcut/2.sql
uv run python make.py > uv.lock
bash -c 'rm uv.lock'
pwsh -c 'Set-Content uv.lock a'
python3 -c "from pathlib import Path; Path('uv.lock').write_text('a')"
python -c "p = Path('conf') / 'app.yml'; p.write_text(p.read_text().replace('a', 'b'))"
uv run python -c "open('uv.lock', mode='a').write('a')"
echo "import shutil; shutil.copy('src/a.py', 'uv.lock')" | python3 -
node -e "require('fs').writeFileSync('uv.lock', '')"
"""
NO_WRITES = r"""
cat uv.lock > copy.txt 2>/dev/null
sed -n 1p uv.lock
sed -i s/uv.lock/b/ src/a.py
perl -Mstrict -ne print uv.lock
cp uv.lock /tmp/
cp -r db /tmp/db
ln -s uv.lock another
dd if=uv.lock of=copy
sort -o copy uv.lock
awk 'NR > 1' uv.lock
yq .a conf/app.yml
rsync -a --exclude uv.lock spare/ ./
uv lock && uv add httpx
uv export > uv.lock
echo a > conf/local.yml
echo 'rm uv.lock'
rm alias shortcut
rm -rf node_modules src ../tree
find . -name '*.pyc' -delete
find . -name uv.lock -exec cp {} /tmp/ \;
git rm -n uv.lock
git restore uv.lock
cd /tmp && rm uv.lock
python3 -c "Path('copy').write_text(Path('uv.lock').read_text() + open('uv.lock').read())"
python3 -c "print('uv.lock'.replace('a', 'b'))  # Path('uv.lock').write_text('')"
python3 -c "not python ("
"""
POWERSHELL_WRITES = r"""
'a' > uv.lock
cd src; echo a >> ..\uv.lock
Set-Content -Value a -Path uv.lock
'a' | Out-File -Encoding utf8 uv.lock
Copy-Item src\a.py -Destination db\migrations
Move-Item uv.lock old
Rename-Item conf\local.yml new.yml
Remove-Item db -Recurse
"""
POWERSHELL_READS = r"""
Get-Content uv.lock > copy.txt
Set-Content notes.txt uv.lock
Copy-Item -Destination copy.txt -Path uv.lock
Move-Item uv.lock old -WhatIf
"""
STOPPED_ON_MAIN = """
git commit -nm --help
cd src && git merge work
git merge --ff-only work
git cherry-pick work
git revert HEAD
git am a.patch
git pull origin work
git checkout src/a.py && git commit -m a
git switch -c new && git switch - && git commit
git switch -c release/2 && git commit
git push
git push -u origin HEAD
git push origin $(git branch --show-current)
"""
PASSING_ON_MAIN = """
git switch -c new && git commit -m a && git push -u origin HEAD
git checkout -b new; git commit; git push
git checkout work && git merge main
git checkout HEAD~0 && git commit
git pull
git pull --ff-only origin main
git merge origin/main
git merge --abort
git commit --dry-run
git log --grep commit
git push origin work main:other
git push --tags
git push -n
git -C ../tree commit
cd ../other && git commit && git push origin main
"""
STOPPED_IN_WORKTREE = """
git push origin main
git push origin +HEAD:refs/heads/main
git push origin work:release/1
git push origin :main
git push --delete origin main
git push origin 'refs/heads/*:refs/heads/*'
git push --all
git push
git -C ../project commit
echo a > conf/app.yml
echo a > ../project/conf/app.yml
"""


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.root))
    for name in [*FILES.split(), "spare/uv.lock"]:
        repo.write(name, "a\n")
    links = {"alias": "uv.lock", "linked.txt": "real.txt", "shortcut": "db/migrations"}
    for link, target in links.items():
        (repo / link).symlink_to(target)
    repo.commit().git("clone", "--quiet", ".", "../other")
    repo.git("remote", "add", "origin", "../other")
    repo.git("fetch", "--quiet")
    repo.git("branch", "--set-upstream-to", "origin/main")
    repo.git("worktree", "add", "--quiet", "-b", "work", "../tree", "origin/main")
    return repo


def refusal(cwd, tool, is_replay=False, **given):
    payload = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
    event = Event({**payload, "cwd": str(cwd)})
    event.options = {"paths": PATHS, "branches": BRANCHES}
    event.is_replay = is_replay
    result = protect.pre_tool_use(event)
    return result and result.value


def assert_stops(cwd, stopped, passing="", tool="Bash"):
    commands = filter(None, (stopped + passing).splitlines())
    found = [command for command in commands if refusal(cwd, tool, command=command)]
    assert found == stopped.strip().splitlines()


def test_shell_writes_are_stopped_and_reads_pass(project):
    assert_stops(project.root, WRITES, NO_WRITES)
    assert_stops(project.root, POWERSHELL_WRITES, POWERSHELL_READS, "PowerShell")


def test_commits_and_pushes(project):
    assert_stops(project.root, STOPPED_ON_MAIN, PASSING_ON_MAIN)
    assert_stops(project / "../tree", STOPPED_IN_WORKTREE, "git commit\ngit push origin HEAD")
    project.commit("Ahead of the remote")
    assert_stops(project.root, "git pull\n", "git pull --ff-only\ngit pull --rebase")


MOVES_MAIN = """
git branch -f main HEAD
git branch --force main
git branch -M work main
git branch -C main
git checkout -B main
git switch -C main work
git update-ref refs/heads/main work
git fetch . work:main
git rebase work main
git -C ../project reset --hard work
git -C ../project rebase work
gh pr merge --squash --delete-branch && git commit
gh pr merge 12 -d && git push
gh pr close work -d; git commit
"""
LEAVES_MAIN = """
git branch -f main origin/main
git branch -f main HEAD~1
git branch -f other HEAD
git branch release/2
git branch -M release/3
git checkout -B main origin/main
git fetch origin main:main
git rebase main
git -C ../project reset --hard origin/main
git -C ../project reset work -- src
git -C ../project reset src
gh pr merge && git commit
gh pr merge --auto -d && git commit
gh pr merge -d && git switch -c next && git commit
cd ../project && gh pr checkout 12 && git commit
"""


def test_moving_a_protected_branch_and_switching_to_it_with_gh(project):
    tree = Folder(project / "../tree")
    assert_stops(tree.root, "git commit && git branch -f main HEAD\n", "git branch -f main HEAD")
    Folder(project / "../other").commit("News on the remote")
    tree.commit("Own work").git("fetch", "--quiet")
    assert_stops(tree.root, MOVES_MAIN, LEAVES_MAIN)


def test_an_edit_is_told_the_pattern_and_what_to_do(project):
    assert "`uv lock`" in refusal(project.root, "Edit", file_path=str(project / "src/../alias"))
    notebook = "db/migrations/a.ipynb"
    assert "`/db/migrations/`" in refusal(project.root, "NotebookEdit", notebook_path=notebook)
    assert not refusal(project.root, "Write", file_path="src/a.py")
    assert not refusal(project.root, "Write", is_replay=True, file_path="uv.lock")


def test_the_lists_add_up_and_no_level_lifts_another(repo, home):
    repo.new("protect").new("protect", "--user")
    repo.tune({"protect": {"paths": ["*.lock", "!free.lock", "!mine"]}})
    repo.write(".claude/ccsetup.local.json", {"protect": {"paths": ["!uv.lock", "local"]}})
    Folder(home).write(TUNING, {"protect": {"paths": ["mine"], "branches": ["main"]}})
    for command in ("rm uv.lock", "rm mine", "rm local", "git commit"):
        assert repo.before_bash(command).specific["permissionDecision"] == "deny"
    assert not repo.before_bash("rm free.lock").out


@pytest.mark.parametrize("answer", "yn")
def test_the_wizard_proposes_lock_files_and_the_default_branch(repo, answer):
    repo.write("uv.lock", "")
    terminal = Terminal([*CCSETUP, "new", "--template", repo.template.root], repo.root)
    position = list(HOOK_CATALOG["hooks"]).index("protect")
    terminal.at("Which hooks?", *[DOWN] * position, SPACE, ENTER)
    terminal.at("Protect uv.lock and the branch main?", answer, ENTER)
    assert terminal.at("Write these?", ENTER).finish() == 0
    tuning = json.loads(repo.read(TUNING)) if (repo / TUNING).exists() else {}
    proposed = {"paths": ["uv.lock"], "branches": ["main"]}
    assert tuning.get("protect") == (proposed if answer == "y" else None)


def test_in_claude_code(repo):
    repo.new("protect").tune({"protect": {"paths": ["uv.lock"], "branches": ["main"]}})
    write = Use("Write", {"file_path": str(repo / "uv.lock"), "content": "a"})
    commit = "git -c user.name=test -c user.email=test@localhost commit --allow-empty -m Save"
    steps = [write, bash("echo a > uv.lock"), bash(commit), bash(f"git switch -c fix && {commit}")]
    results = repo.claude().run(*steps).results
    assert "`uv lock`" in results[0]
    assert "protect.paths" in results[1]
    assert "git switch -c" in results[2]
    assert not (repo / "uv.lock").exists()
    assert repo.git("branch", "--format=%(refname:short)") == "fix"
