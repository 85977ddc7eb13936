"""What a command line would start. The commands here are parsed, and never run."""

import pytest

from runtime.arguments import Arguments
from runtime.expansion import UNKNOWN
from runtime.programs import programs
from runtime.wrappers import WRAPPERS

STARTED = {
    "if a; then b; else c; fi": ["a", "b", "c"],
    "case x in (p|q) a;; *) b;; esac; c": ["case x", "a", "b", "c"],
    "f() { a; }; function g { b; }": ["a", "b"],
    "list=( $(a) # note\n `b` ); c": ["a", "b", "c"],
    "a <<-END\n\t$(b)\n\tEND\nc": ["b", "a", "c"],
    "a <<'END'\n$(b)\nEND\nc": ["a", "c"],
    "x=$(a <<END\ntext\nEND); b": ["a", "b"],
    "a $'\\x41\\102' {x,y}{1,2}": ["a AB x1 x2 y1 y2"],
    "x=; a ${x:-fallback}": ["a fallback"],
    "sudo -u root A=1 nice -n 5 a b": ["a b"],
    "env -S 'A=1 a b' c": ["a b c"],
    "command -v a": ["command -v a"],
    "flock lock -c 'a; b'": ["sh -c a; b", "a", "b"],
    "echo x y | xargs a": ["echo x y", "a x y"],
    "echo x y | xargs -I % a %.txt b": ["echo x y", "a x.txt y.txt b"],
    "sh -c 'a $1' name first": ["sh -c a $1 name first", "a first"],
    "trap a EXIT": ["trap a EXIT", "a"],
}


@pytest.mark.parametrize("command", STARTED)
def test_the_programs_that_a_command_starts(command):
    assert [program.text for program in programs(command, "/")] == STARTED[command]


@pytest.mark.parametrize("name", WRAPPERS)
def test_every_wrapper_is_seen_through(name):
    own_operands = "5 " * WRAPPERS[name].own_operands
    inner = programs(f"{name} {own_operands}tool --flag", "/")[-1]
    assert (inner.name, inner.arguments[0]) == ("tool", "--flag")


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("cd a; cd ../b; tool", "/work/b"),
        ("cd a; cd -; tool", "/work"),
        ("(cd a); cd b | cat; tool", "/work"),
        ("env -C a tool", "/work/a"),
        ("sudo --chdir=/b tool", "/b"),
        ("cd $(elsewhere); tool", UNKNOWN),
    ],
)
def test_the_working_directory_is_followed(command, folder):
    assert programs(command, "/work")[-1].scope.cwd == folder


@pytest.mark.parametrize("words", ["-u me", "-fume", "--user me", "--user=me", "--us=me"])
def test_every_spelling_of_a_flag_gives_its_value(words):
    arguments = Arguments([*words.split(), "file"], valued="-u --user")
    assert arguments.value("-u", "--user") == "me"
    assert arguments.operands == ["file"]


@pytest.mark.parametrize(
    ("command", "separators"),
    [
        ("a && b || c; d | e & f\ng", ["", "&&", "||", ";", "|", "&", ";"]),
        ("a &&\n sudo b", ["", "&&"]),
        ("a || (b && c)", ["", "||", "&&"]),
        ("a && b $(c; d)", ["", "&&", ";", "&&"]),
    ],
)
def test_each_program_knows_the_separator_before_it(command, separators):
    assert [program.joined_by for program in programs(command, "/")] == separators
