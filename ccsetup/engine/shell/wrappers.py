"""The programs that start the command in their arguments, as `sudo` does. Each is one entry."""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_WRAPPERS = 8


class Wrapper:
    """How one wrapper reads its arguments. Flags are listed with spaces between them."""

    def __init__(
        self,
        valued: str = "",
        *,
        own_operands: int = 0,
        query_flags: str = "",
        folder_flags: str = "",
        adds_input: bool = False,
        rewrite: Callable[[list[str], Arguments], list[str]] | None = None,
    ) -> None:
        self.valued = valued  # The flags that take a value.
        self.own_operands = own_operands  # How many operands come before the command.
        self.query_flags = query_flags  # With one of these, it starts nothing.
        self.folder_flags = folder_flags  # These name the command's working directory.
        self.adds_input = adds_input  # Its standard input becomes the command's arguments.
        self.rewrite = rewrite  # Makes the command from the other operands, if they are not it.

    def read(self, words: list[str]) -> Arguments:
        return Arguments(words, self.valued, stop_at_operand=True)

    def command(self, arguments: Arguments) -> list[str]:
        """The words of the command that it starts; none if it starts nothing."""
        if arguments.has(*self.query_flags.split()):
            return []
        words = arguments.operands[self.own_operands :]
        if self.rewrite:
            return self.rewrite(words, arguments)
        return words

    def folder(self, arguments: Arguments) -> str:
        return arguments.value(*self.folder_flags.split()) or "."


def _after_settings(words: list[str], arguments: Arguments) -> list[str]:
    """`env NAME=value command`, some of which may be in the value of -S."""
    packed = arguments.value("-S", "--split-string") or ""
    words = packed.split() + words
    for at, word in enumerate(words):
        if "=" not in word and word != "-":
            return words[at:]
    return []


def _in_a_shell(words: list[str], arguments: Arguments) -> list[str]:
    """`watch 'a | b'`."""
    return ["sh", "-c", " ".join(words)]


def _in_a_shell_after_c(words: list[str], arguments: Arguments) -> list[str]:
    """`flock file command`, or `flock file -c 'a | b'`."""
    if words[:1] == ["-c"]:
        return _in_a_shell(words[1:], arguments)
    return words


WRAPPERS = {
    "builtin": Wrapper(),
    "busybox": Wrapper(),
    "caffeinate": Wrapper(),
    "chronic": Wrapper(),
    "command": Wrapper(query_flags="-v -V -l"),
    "coproc": Wrapper(),
    "doas": Wrapper("-u -C"),
    "env": Wrapper(
        "-u -C -S -P --unset --chdir --split-string",
        folder_flags="-C --chdir",
        rewrite=_after_settings,
    ),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w -E --timeout", own_operands=1, rewrite=_in_a_shell_after_c),
    "ionice": Wrapper("-c -n --class --classdata"),
    "nice": Wrapper("-n --adjustment"),
    "noglob": Wrapper(),
    "nohup": Wrapper(),
    "setsid": Wrapper(),
    "stdbuf": Wrapper("-i -o -e --input --output --error"),
    "sudo": Wrapper(
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
        query_flags="-v -V -l",
        folder_flags="-D --chdir",
        rewrite=_after_settings,
    ),
    "time": Wrapper("-f -o --format --output"),
    "timeout": Wrapper("-s -k --signal --kill-after", own_operands=1),
    "unbuffer": Wrapper(),
    "watch": Wrapper("-n --interval", rewrite=_in_a_shell),
    "xargs": Wrapper(
        "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        adds_input=True,
    ),
}

# The programs in runners.py, so that it is loaded for these alone.
RUNNER_NAMES = (
    " aws-vault bun bundle bunx composer conda cross-env ddev del-cli direnv docker docker-compose"
    " doppler dotenv dotenv-cli dotenvx env-cmd fly flyctl hatch heroku infisical kubectl lando"
    " mamba micromamba mise nerdctl node npm npx oc op parallel pdm php pipenv pipx pixi pnpm pnpx"
    " podman podman-compose poetry premove py railway rimraf ruby rye sail shred shx spring ssh"
    " symfony unlink uv uvx wsl yarn "
)


def is_runner(name: str) -> bool:
    return f" {name} " in RUNNER_NAMES or name.startswith("python")


def without_wrappers(words: list[str]) -> list[str]:
    """`rm a`, for `sudo nice rm a`."""
    for _ in range(_MOST_WRAPPERS):
        wrapper = WRAPPERS.get(words[0].rpartition("/")[2])
        inner = wrapper.command(wrapper.read(words[1:])) if wrapper else []
        if not inner:
            break
        words = inner
    return words


def with_input(command: list[str], items: list[str], arguments: Arguments) -> list[str]:
    """As xargs does: the items follow the command, or take the place of the marker of -I."""
    marker = arguments.value("-I")
    if not marker:
        return command + items
    words = []
    for word in command:
        if marker in word:
            words += [word.replace(marker, item) for item in items]
        else:
            words.append(word)
    return words
