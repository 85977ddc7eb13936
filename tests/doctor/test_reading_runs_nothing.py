"""doctor and `fleet status` start no program that a repository names."""

import pytest

from ccsetup.repo.target import SETTINGS
from support import Repository


@pytest.mark.parametrize("words", [("doctor",), ("fleet", "status")], ids=" ".join)
def test_a_partial_clone_fetches_nothing(repo, tmp_path, words):
    handler = {"type": "command", "command": 'sh "$CLAUDE_PROJECT_DIR/tools/hook.sh"'}
    repo.write(SETTINGS, {"hooks": {"Stop": [{"hooks": [handler]}]}})
    repo.write("tools/.gitignore", "*.log\n")
    repo.commit().git("config", "uploadpack.allowFilter", "true")
    clone = Repository(tmp_path / "clone", repo.template)
    repo.git("clone", "--quiet", "--filter=blob:none", "--sparse", repo.root.as_uri(), clone.root)
    clone.git("sparse-checkout", "set", ".claude")
    clone.write("tools/hook.sh", "exit 0\n")
    mark = tmp_path / "started"
    clone.git("config", "remote.origin.uploadpack", f"touch '{mark}'; git-upload-pack")
    clone.run(*words, status=1)
    assert not mark.exists()
    clone.spawn("git", "check-ignore", "tools/hook.sh", status=None)
    assert mark.exists()  # So git, left to itself, does start it.
