import pytest


@pytest.fixture
def dirty(repo):
    repo.write("a.txt", "committed\n")
    repo.write("src/b.txt", "committed\n")
    repo.commit().write("a.txt", "work\n")
    return repo
