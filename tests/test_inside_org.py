"""Whether a repository follows a template, and the commands inside an organisation's own."""

import pytest

from ccsetup.templates.source import Source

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
