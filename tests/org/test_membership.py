"""Whether a repository follows a template, and the commands inside an organisation's own."""

import pytest

from ccsetup.engine.config.tuning import STANDARD as ORIGIN
from ccsetup.org import draft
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


STANDARD = """\
name = "Acme"
[hooks]
required = ["guard", "note"]
default = ["squeeze"]
[options]
locked = ["squeeze.limit"]
[options.squeeze]
limit = 6000
"""


def test_an_unreleased_standard_is_shown_from_a_subfolder(org):
    org.write("standard.toml", STANDARD)
    inside = Folder(org / "hooks")
    inside.run("create", "note", "--event", "SessionStart")
    inside.run("create", "tidy", "--event", "Stop", "--language", "sh")
    assert "already" in inside.refuses("create", "note", "--event", "Stop", "--language", "sh")
    before = org.snapshot()

    hooks = inside.run("list", "--json").json["hooks"]
    given = {hook["name"]: hook["required"] for hook in hooks if hook["enabled"]}
    assert given == {"guard": True, "note": True, "squeeze": False, "tidy": False}
    limit = inside.run("config", "get", "squeeze.limit", "--json").json
    assert (limit["value"], limit["locked"], limit["origin"]) == (6000, True, ORIGIN)
    assert limit in inside.run("config", "list", "--json").json["options"]
    for words in ("config set squeeze.limit 7000", "add lint", "remove guard", "update"):
        assert "Edit standard.toml" in inside.run(*words.split(), status=2).said
    assert org.snapshot() == before


def test_unreleased_hooks_are_tested(org):
    built_in = draft.catalog(org.root).hooks
    off = "".join(f"{hook}.enabled = false\n" for hook in built_in)
    org.write("standard.toml", f'name = "Acme"\n[options]\n{off}')
    org.run("create", "tidy", "--event", "Stop", "--language", "sh")
    org.write("hooks/note.py", "def session_start(event):\n    return 1 / 0\n")
    before = org.snapshot()
    results = org.run("test", "--json", status=1).json["results"]
    assert {(each["hook"], each["ok"]) for each in results} == {("tidy", True), ("note", False)}
    problem = next(each["problem"] for each in results if not each["ok"])
    assert "note.py, line 2" in problem
    assert org.snapshot() == before

    org.write("hooks/note.samples.json", "{")
    assert str(org / "hooks/note.samples.json") in org.run("test", status=2).said


def test_a_template_that_is_set_up_is_a_repository(org, stock):
    org.run("new", "--hooks", "all", "--template", stock.root)
    org.run("config", "set", "squeeze.limit", "7000")
    assert org.run("config", "get", "squeeze.limit").out == "7000\n"
