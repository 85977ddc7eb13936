"""Commands here are only classified."""

import pytest

from ccsetup.engine.losses.find import entries_of
from ccsetup.engine.system import paths
from support.guard import rule

CASES = {
    "find . -inum 12 -delete": None,
    r"find . \( -name '*.o' -o -name '*.a' \) -delete": None,
    "find . -path ./vendor -prune -o -name '*.o' -print | xargs rm": None,
    r"find . -name '*.o' -o -type f -delete": "delete-project",
    r"find . ! \( -name a -o -name b \) -delete": "delete-project",
    r"find . -type d -exec rm -rf {}/build \;": None,
    r"find ~/old -exec rm -rf {}/build \;": "delete-outside",
    "find . -delete -name '*.o'": "delete-project",
    "find . -name '*.*' -delete": "delete-project",
    "find . -type f -exec sudo rm {} +": "delete-project",
    "rsync -a --delete build/ ~": "delete-home",
    "rsync -a --delete /tmp/copy/ . --exclude a": "delete-project",
    "rsync -a --delete-after build/ /srv/www": "delete-outside",
    "rsync -a --delete build/ host:": "delete-home",
    "rsync -a --delete build/ host:/srv/www": None,
    "rsync -a --delete /tmp/build .": None,
    "rsync -an --delete build/ ~": None,
    "rsync -a build/ ~": None,
    "docker exec app rm -rf /var/lib/apt/lists/* /app/build": None,
    "docker exec app rm -rf /etc": "delete-outside",
    "ssh host rm -rf /home/deploy": "delete-home",
    "wsl -d Ubuntu -e sh -c 'rm -rf /home/dev'": "delete-home",
    "wsl.exe --user root -- rm -rf /var/lib/mysql": "delete-outside",
    "ssh host rm -rf /var/lib/mysql": "delete-outside",
    "rm -f ~/Documents/*.pdf": "delete-outside",
    "cd && rm *": "delete-home",
    "cd ../other && rm *.orig": None,
    "rm -f * /tmp/*.log ~/.tool/*.lock ~/notes.txt": None,
    "rm -rf ~/project/build": None,
    "rm -rf /home/ada": "delete-home",
    "wipefs --all --no-act /dev/sda": None,
    "wipefs --all /dev/sda": "disk-overwrite",
}


def test_what_is_stopped():
    assert {command: rule(command) for command in CASES} == CASES


@pytest.mark.parametrize(("platform", "broken"), [("darwin", "delete-project"), ("linux", None)])
def test_case_counts_only_where_the_platform_says(monkeypatch, platform, broken):
    monkeypatch.setattr(paths.sys, "platform", platform)
    assert rule("rm -rf .GIT") == broken


def test_a_file_that_vanishes_during_the_look_does_not_stop_guard(repo, monkeypatch):
    repo.new("guard").commit()
    names = [f"notes/{number}.txt" for number in range(30)]
    for name in names:
        repo.write(name, "Work.")

    def listed_and_then_one_gone(folder):
        entries = entries_of(folder)
        if folder.endswith("notes"):
            (repo / names.pop()).unlink()
        return entries

    monkeypatch.setattr("ccsetup.engine.losses.find.entries_of", listed_and_then_one_gone)
    assert repo.before_bash("find notes -type f -delete").specific["permissionDecision"] == "ask"
