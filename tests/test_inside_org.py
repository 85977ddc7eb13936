"""Whether a repository follows a template, and the commands inside an organisation's own."""

import pytest

from ccsetup.repo.target import ANSWERS
from ccsetup.templates.source import Source
from support import Folder

PLACE = "https://github.com/acme/hooks"


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("gh:acme/hooks", True),
        ("git+https://GitHub.com:443/Acme/hooks.git/", True),
        ("git@github.com:acme/hooks.git", True),
        ("git+ssh://git@github.com:2222/acme/hooks", True),
        ("gl:acme/hooks", False),
        ("gh:acme/hooks-fork", False),
        ("https://github.com:8443/acme/hooks", False),
        ("https://github.com@example.com/acme/hooks", False),
        ("example.com:x@github.com:acme/hooks", False),
        ("github.com/acme/hooks", False),
    ],
)
def test_spellings_of_a_url(other, is_same):
    assert Source(PLACE).is_same_place(Source(other)) is is_same
    assert Source(other).is_same_place(Source(PLACE)) is is_same


def test_spellings_of_a_folder(stock, tmp_path):
    clone = stock.clone(tmp_path / "a clone").root
    (tmp_path / "link").symlink_to(clone)
    for spelling in (f"git+{clone.as_uri()}/", f"{clone}/.git", "link", "home/../a clone"):
        assert Source(spelling, base=tmp_path).is_same_place(Source(str(clone)))
    assert not Source(str(clone)).is_same_place(Source(str(stock.root)))


@pytest.fixture
def org(tmp_path, stock):
    Folder(tmp_path).run("org", "init", "org", "--template", stock.root)
    return Folder(tmp_path / "org")


def test_the_check_holds_a_repository_to_a_template(org, repo, stock):
    check = ("status", "--check", "--template", org.root)
    assert f"`ccsetup new --template {org.root}`" in repo.refuses(*check, status=1)
    assert repo.run(*check, "--json", status=1).json["departure"]["state"] == "not-set-up"
    repo.refuses("status", "--check")
    repo.refuses("status", "--check", "--template", "")

    repo.new("all")
    usual = repo.run("status", "--check", "--json", "--template", f"{stock.root.as_uri()}/").json
    assert usual["departure"] is None

    gone = str(org / "gone")
    repo.replace(ANSWERS, str(stock.root), gone)
    other = repo.run(*check, "--json", status=1).json
    assert other.keys() == usual.keys()
    assert (other["template"], other["departure"]["state"]) == (gone, "other-template")
    assert f"`ccsetup update --template {org.root}`" in repo.run("status", *check[2:]).said

    repo.replace(ANSWERS, gone, str(org.root))
    assert "has no version" in repo.refuses(*check, status=1)

    org.git("tag", repo.answers["_commit"])
    assert "installed.json" in repo.run(*check, "--json", status=1).json["breaches"][0]
