import pytest

from ccsetup.repo.target import ACCEPTED, ENGINE, SCRIPTS
from support import EDIT, GUARD

SQUEEZE = f"{SCRIPTS}squeeze.py"


@pytest.fixture
def edited(repo, template):
    repo.new("guard,squeeze", template=template)
    for name in (GUARD, SQUEEZE):
        repo.append(name, EDIT)
    return repo


def check(repo, status):
    found = repo.run("status", "--check", "--json", "--offline", status=status).json
    return found["edited"], found["accepted"]


def test_an_accepted_edit_passes_until_the_file_changes_again(edited):
    edited.refuses("accept", "--dry-run", status=0)
    edited.run("accept", "guard.py")
    assert check(edited, 1) == ([SQUEEZE], [GUARD])
    edited.run("accept")
    edited.refuses("accept", GUARD, status=0)
    edited.write(GUARD, "\ufeff" + edited.read(GUARD).replace("\n", "\r\n"))
    assert check(edited, 0) == ([], [GUARD, SQUEEZE])
    edited.run("fleet", "status")

    edited.write(SQUEEZE, EDIT + edited.read(SQUEEZE).removesuffix(EDIT))  # The same line, moved.
    assert check(edited, 1) == ([SQUEEZE], [GUARD])
    edited.run("uninstall", "--force")
    assert not (edited / ACCEPTED).exists()


@pytest.mark.parametrize("by_copier", [False, True])
def test_it_outlasts_an_update_of_other_lines(edited, template, by_copier):
    edited.run("accept")
    edited.commit()
    template.fix()
    edited.copier("update") if by_copier else edited.run("update")
    assert check(edited, 0) == ([], [GUARD, SQUEEZE])


def test_what_is_broken_or_unknown_is_refused(edited):
    assert "not one of ccsetup's files" in edited.refuses("accept", "README.md")
    assert "ccsetup restore" in edited.refuses("accept", ENGINE)
    edited.append(GUARD, "<<<<<<< before updating\na\n=======\nb\n>>>>>>> after updating\n")
    assert "conflict markers" in edited.refuses("accept")
    edited.write(ACCEPTED, "{,}")
    assert "ccsetup-accepted.json" in edited.refuses("status")
