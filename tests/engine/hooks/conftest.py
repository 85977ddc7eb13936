import pytest

from support import InProcess


@pytest.fixture
def repo(stock, tmp_path):
    return InProcess(tmp_path / "project", stock).init()
