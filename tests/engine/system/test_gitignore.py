import random

import pytest

from ccsetup.engine.system.gitignore import IgnorePatterns

FOLDERS = ["a", "b", "ab", "a b"]
FILES = ["c", "a.c", "B1", ".c", "#c", "!c", "c ", "[c]", "*", "-", "]", "^"]
PIECES = [
    *FOLDERS,
    *FILES,
    *["*", "**", "***", "a*", "*.c", "?", "??", "*b*", "[a-c]", "[!a]", "[^a-b]*", "[]a]", "[c-a]"],
    *["[a-]", "[!]]", "[!]", "[]", "[a", "[[:upper:]][[:digit:]]", "[[:punct:]]", "[[:no:]c]"],
    *["\\#c", "\\!c", "c\\ ", "\\*", "\\[c]", "c\\", "[\\]]", "a[/]c", "a?c", "[a^]", ""],
]


def random_line(chance):
    middle = "/".join(chance.choices(PIECES, k=chance.choice([1, 1, 1, 2, 2, 3])))
    start = chance.choice(["", "", "", "/", "!", "!/", "**/"])
    return start + middle + chance.choice(["", "", "", "/", "  ", "/**"])


def test_it_agrees_with_git(repo):
    chance = random.Random(0)
    cases = {}
    for number in range(400):
        lines = [random_line(chance) for _ in range(chance.randint(1, 6))]
        repo.write(f"{number}/.gitignore", "\n".join(lines) + "\n")
        patterns = IgnorePatterns(lines)
        for _ in range(30):
            path = "/".join([*chance.choices(FOLDERS, k=chance.randrange(4)), chance.choice(FILES)])
            cases[f"{number}/{path}"] = (patterns.matches(path), lines)
    asked = "\0".join(cases).encode()
    ignored = set(repo.spawn("git", "check-ignore", "-z", "--stdin", stdin=asked).out.split("\0"))
    assert len(cases) / 10 < len(ignored) < len(cases) / 2
    assert [(path, case) for path, case in cases.items() if case[0] != (path in ignored)] == []


@pytest.mark.parametrize(("is_folder", "line"), [(True, "build/"), (False, None)])
def test_it_names_the_line_that_decides(is_folder, line):
    assert IgnorePatterns(["*.log", "build/"]).matching_line("src/build", is_folder) == line
