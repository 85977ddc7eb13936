"""What a command line would start. The commands here are parsed, and never run."""

import pytest

from ccsetup.engine.api import Event
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.runners import RUNNERS
from ccsetup.engine.shell.walk import programs
from ccsetup.engine.shell.wrappers import RUNNER_NAMES, WRAPPERS

STARTED = {
    "if a; then b; else c; fi": ["a", "b", "c"],
    "case x in (p|q) a;; *) b;; esac; c": ["case x", "a", "b", "c"],
    "f() { a; }; function g { b $1; }; g x; c": ["g x", "b x", "c"],
    "f()\n{\n { a; }\n b; f\n} >log && c; time f": ["", "c", "f", "a", "b", "f"],
    "f() (a); f() (b); c; f": ["c", "f", "b"],
    "f() { a; }; trap f 0; sh -c f": ["trap f 0", "f", "a", "sh -c f", "f"],
    "f() { a; }; export -f f; sh -c f": ["export -f f", "sh -c f", "f", "a"],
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
    "a $(( $(b) + 1 )); (( $(c) > 2 ))": ["b", "a ", "c"],
    "a \"$(cat <<'END'\ntext\nEND\n)\"": ["cat", "a text"],
    "git rebase -x 'a; b' main": ["git rebase -x a; b main", "a", "b"],
    "find -exec sudo -u me a b ';'": ["find -exec sudo -u me a b ;", "a b"],
    "git bisect run a b": ["git bisect run a b", "a b"],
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
        ("f() { cd $1; }; f a; tool", "/work/a"),
        ("cd $(TMPDIR=/b mktemp -d); tool", "/b/tmp.XXXXXXXXXX"),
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


STARTED_LAST = {
    "uv run --with x -p 3.12 python -u -m tool a": "tool a",
    "uv --directory sub run -- tool a": "tool a",
    "poetry run python manage.py flush": "manage.py flush",
    "python3.12 -c 'tool a' b": "python3.12 -c tool a b",
    "conda run -n base tool a": "tool a",
    "npx -y @scope/tool@latest a": "tool a",
    "npm exec -- tool --flag": "tool --flag",
    "npx -c 'x && tool a'": "tool a",
    "pnpm --filter web exec tool a": "tool a",
    "yarn workspace web tool a": "tool a",
    "pnpm rm left-pad": "pnpm rm left-pad",
    "yarn unlink left-pad": "yarn unlink left-pad",
    "npm install rimraf": "npm install rimraf",
    "bundle exec tool a": "tool a",
    "mise exec node@22 -- tool a": "tool a",
    "direnv exec . tool a": "tool a",
    "npx dotenv -e .env -- cross-env A=1 tool a": "tool a",
    "parallel -j 2 tool {} x ::: a b": "tool a b x",
    "npx rimraf --glob a b": "rm -rf -- a b",
    "del-cli a --dry-run": "del-cli a --dry-run",
    "npx shx rm -r a": "rm -r a",
    "unlink a": "rm -- a",
}
ELSEWHERE = [
    "docker exec -it -u root db tool a",
    "docker --context x run --rm -v a:/b -e A=1 image sudo tool a",
    "docker compose -f x.yml -p y exec -T db sh -c 'cd /; tool a'",
    "kubectl -n x exec -it pod -c main -- tool a",
    "ssh -p 22 host 'x && tool a'",
    "ssh host <<END\ntool a\nEND",
    "fly ssh console -a app -C 'tool a'",
]


@pytest.mark.parametrize("command", STARTED_LAST)
def test_runners_are_seen_through(command):
    found = programs(command, "/", through_runners=True)
    assert found[0].name == command.split()[0]
    assert (found[-1].text, found[-1].is_remote) == (STARTED_LAST[command], False)


@pytest.mark.parametrize("command", ELSEWHERE)
def test_what_runs_on_another_machine_is_marked(command):
    first, *_, inner, after = programs(f"{command}\nafter", "/work", through_runners=True)
    assert inner.text == "tool a"
    assert [first.is_remote, inner.is_remote, after.is_remote] == [False, True, False]
    assert after.scope.cwd == "/work"


@pytest.mark.parametrize("command", ["uv run --directory a tool", "pnpm -C a exec tool"])
def test_a_runners_folder_is_followed(command):
    assert programs(command, "/work", through_runners=True)[-1].scope.cwd == "/work/a"


def test_the_names_that_load_the_runners_are_the_runners():
    assert {key.split()[0] for key in RUNNERS} == {"python", *RUNNER_NAMES.split()}


def test_an_event_lists_the_commands_of_a_shell_tool():
    def commands(tool, line):
        call = {"tool_name": tool, "tool_input": {"command": line}, "cwd": "/work"}
        found = Event({"hook_event_name": "PreToolUse", **call}).commands
        return [(each.name, each.arguments, each.text, each.cwd) for each in found]

    line = "cd cli && sudo /bin/npm install # rm a"
    assert commands("Bash", line)[1:] == [("npm", ["install"], "npm install", "/work/cli")]
    assert commands("Bash", 'cd "$(where)"; ls')[-1] == ("ls", [], "ls", None)
    assert commands("mcp__server__run", line) == []
