"""The cache heals, and harms nothing that lies in it or around it."""

import os
import pickle
import shutil

import pytest

from ccsetup.templates import bundle
from support import CCSETUP, GUARD, Folder


@pytest.fixture
def cache(home, monkeypatch):
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(home / "cache"))
    return Folder(home / "cache")


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def overwrite(path, data):
    path.unlink()  # Git's objects are read-only.
    path.write_bytes(data)


def emptied(entry):
    shutil.rmtree(entry)
    entry.mkdir()


def cut_off(entry):
    for path in files_in(entry / "objects"):
        if path.suffix != ".idx":
            overwrite(path, path.read_bytes()[: path.stat().st_size // 2])


def with_bad_refs(entry):
    for path in files_in(entry / "refs"):
        overwrite(path, b"\0" * 41)


def with_no_refs(entry):
    emptied(entry / "refs")


def with_a_bad_configuration(entry):
    (entry / "config").write_text("[core\n")


def made_a_file(entry):
    shutil.rmtree(entry)
    entry.touch()


DAMAGE = [emptied, cut_off, with_bad_refs, with_no_refs, with_a_bad_configuration, made_a_file]


def test_a_damaged_mirror_is_rebuilt_and_the_repository_around_it_is_left_alone(
    repo, template, cache, home
):
    dotfiles = Folder(home).init().commit()
    dotfiles.git("branch", "laptop")
    dotfiles.git("tag", "before-the-move")
    refs = dotfiles.git("for-each-ref")
    repo.new("guard", template=template)
    (mirror,) = (cache / "mirrors").iterdir()
    for damage in DAMAGE:
        damage(mirror)
        assert repo.run("status", "--check", "--json").json["update_checked"], damage
        assert dotfiles.git("for-each-ref") == refs, damage
    emptied(mirror)
    template.fix()
    repo.run("update")
    assert repo.read(GUARD).startswith("# A fix.")


def test_a_damaged_copy_of_the_bundled_template_is_rebuilt(cache):
    entry, _ = bundle.unpack()
    head = Folder(entry).git("rev-parse", "HEAD")
    for damage in DAMAGE:
        damage(entry)
        assert bundle.unpack()[0] == entry
        assert Folder(entry).git("rev-parse", "HEAD") == head, damage
        Folder(entry).git("fsck")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: pickle.dumps({"another": "version"}),
        lambda data: data.replace(b"def pre_tool_use", b"def pre_tool_usX"),
    ],
    ids=["another format", "a changed byte"],
)
def test_a_damaged_render_is_made_again(repo, cache, damage):
    repo.run("new", "--hooks", "guard", "--template", repo.template.root)
    (render,) = (cache / "renders").iterdir()
    render.write_bytes(damage(render.read_bytes()))
    assert "No drift" in repo.spawn(*CCSETUP, "status", "--check").out


def test_other_peoples_files_in_the_cache_folder_stay(repo, cache):
    names = [".gitignore", "renders/old.zip", f"renders/{'a' * 24}", "results-1/old", "mirrors/x/y"]
    old_render = cache.write(f"renders/{'a' * 24}.ccsetup.zip", "")
    for path in [old_render, *(cache.write(name, "theirs") for name in names)]:
        os.utime(path, (0, 0))
    repo.spawn(*CCSETUP, "new", "--hooks", "guard", "--template", repo.template.root)
    assert {cache.read(name) for name in names} == {"theirs"}
    assert not old_render.exists()
