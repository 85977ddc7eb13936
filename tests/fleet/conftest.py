import os
import shutil

import pytest

from support.fleet import Fleet
from support.forge import Forge


@pytest.fixture
def fleet(tmp_path, template):
    return Fleet(tmp_path / "fleet", template)


@pytest.fixture
def forge(tmp_path, monkeypatch):
    if not all(map(shutil.which, ("gh", "glab", "openssl"))):
        pytest.skip("gh, glab or openssl is not installed")
    for name in [each for each in os.environ if each.startswith(("GH_", "GITHUB_", "GITLAB_"))]:
        monkeypatch.delenv(name)
    with Forge(tmp_path / "forge") as made:
        for name, value in made.environment.items():
            monkeypatch.setenv(name, value)
        made.sign_in()
        yield made
        made.shutdown()
