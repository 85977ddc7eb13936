"""The programs that do a job of their own and also start a command, as `uv run` does.

This is loaded only for the names in `wrappers.RUNNER_NAMES`: add a new runner's name there too.
"""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.expansion import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ccsetup.engine.shell.program import Program

_MOST_PARALLEL_ITEMS = 16
# `pnpm prisma` starts prisma, but `pnpm rm` does not start rm.
_PACKAGE_COMMANDS = "add env find i init install link ls publish remove rm set test unlink"


class Runner:
    """How one runner reads what follows its name. Flags are listed with spaces between them."""

    def __init__(
        self,
        valued: str = "",
        *,
        own_operands: int = 0,
        folder_flags: str = "",
        script_flags: str = "",
        is_remote: bool = False,
        rewrite: Callable[[list[str], Arguments], list[str]] | None = None,
    ) -> None:
        self.valued = f"{valued} {folder_flags} {script_flags}"  # The flags that take a value.
        self.own_operands = own_operands  # How many operands come before the command.
        self.folder_flags = folder_flags.split()  # These name the command's working directory.
        self.script_flags = script_flags.split()  # These give a shell script in its place.
        self.is_remote = is_remote
        self.rewrite = rewrite  # Makes the command from the other operands, if they are not it.

    def read(self, words: list[str]) -> Arguments:
        arguments = Arguments(words, self.valued, stop_at_operand=True)
        for _ in range(self.own_operands):
            flags = arguments.flags
            arguments = Arguments(arguments.operands[1:], self.valued, stop_at_operand=True)
            arguments.flags.update(flags)
        return arguments

    def command(self, arguments: Arguments) -> list[str]:
        if "--help" in arguments.flags:
            return []
        for flag in self.script_flags:
            if flag in arguments.flags:
                return ["sh", "-c", arguments.flags[flag]]
        if self.rewrite:
            return self.rewrite(arguments.operands, arguments)
        return arguments.operands


def started_by(program: Program) -> Program | None:
    """The program that a runner starts, or the `rm` that does the same as it."""
    name = "python" if program.name.startswith("python") else program.name
    runner, words = _find(name, program.arguments)
    if not runner:
        return None
    arguments = runner.read(words)
    command = runner.command(arguments)
    if not command:
        return None
    inner = program.wrapping(command)
    inner.writes = []  # They are the runner's, which stays in the list.
    inner.via_xargs = inner.via_xargs or name == "parallel"
    if runner.is_remote:
        inner.scope.is_remote = True
        inner.scope.cwd = UNKNOWN
    for flag in runner.folder_flags:
        if flag in arguments.flags:
            inner.scope.cwd = inner.scope.resolve(arguments.flags[flag])
    return inner


def _find(name: str, words: list[str]) -> tuple[Runner | None, list[str]]:
    """The entry with the most subcommands that fit, and the words without those subcommands."""
    found = RUNNERS.get(name), words
    key = name
    earlier_flags: list[str] = []
    while longer := [each for each in RUNNERS if each.startswith(f"{key} ")]:
        valued = _FLAGS_BEFORE_A_SUBCOMMAND.get(key, RUNNERS[longer[0]].valued)
        operands = Arguments(words, valued, stop_at_operand=True).operands
        if not operands:
            break
        if key not in _FLAGS_BEFORE_A_SUBCOMMAND:
            earlier_flags += words[: -len(operands)]
        key = f"{key} {operands[0]}"
        words = operands[1:]
        if key in RUNNERS:
            found = RUNNERS[key], earlier_flags + words
    return found


# How the operands become a command.


def _package(words: list[str], arguments: Arguments) -> list[str]:
    """`npx prisma@latest`."""
    if not words:
        return []
    name = words[0].rpartition("/")[2].partition("@")[0]
    rest = words[2:] if words[1:2] == ["--"] else words[1:]
    return [name, *rest]


def _unless_its_own(words: list[str], arguments: Arguments) -> list[str]:
    if words and words[0] in _PACKAGE_COMMANDS.split():
        return []
    return words


def _script(words: list[str], arguments: Arguments) -> list[str]:
    """`php artisan`, but not `php -r CODE`."""
    has_code = {"-c", "-e", "-r"} & set(arguments.flags)
    return [] if has_code or words[:1] == ["-"] else words


def _after_dashes(words: list[str], arguments: Arguments) -> list[str]:
    """`mise exec node@22 -- command`."""
    if "--" in words and not arguments.after_dashes:
        return words[words.index("--") + 1 :]
    return arguments.after_dashes


def _in_a_shell(words: list[str], arguments: Arguments) -> list[str]:
    """With no command, as in `ssh host <<EOF`, the shell reads its input."""
    return ["sh", "-c", " ".join(words)] if words else ["sh"]


def _nothing(words: list[str], arguments: Arguments) -> list[str]:
    return []


def _for_each_item(words: list[str], arguments: Arguments) -> list[str]:
    """`parallel command {} ::: items`."""
    items = [UNKNOWN]
    if ":::" in words:
        at = words.index(":::")
        items = words[at + 1 :][:_MOST_PARALLEL_ITEMS]
        words = words[:at]
    if "--dry-run" in arguments.flags:
        return []
    line = " ".join(words)
    if "{}" not in line:
        line += " {}"
    if not words:  # The items are the commands.
        return ["sh", "-c", "\n".join(items)]
    return ["sh", "-c", line.replace("{}", '"$@"'), "sh", *items]


def _as_rm(words: list[str], arguments: Arguments) -> list[str]:
    return ["rm", "--", *words]


def _as_recursive_rm(words: list[str], arguments: Arguments) -> list[str]:
    paths = [word for word in words if not word.startswith(("-", "!"))]
    if not paths or {"-d", "--dry-run"} & {*arguments.flags, *words}:
        return []
    return ["rm", "-rf", "--", *paths]


def _each(names: str, runner: Runner) -> dict[str, Runner]:
    return dict.fromkeys(names.split(", "), runner)


_DOCKER_FLAGS = "-H --host -c --context --config -l --log-level"
_COMPOSE_FLAGS = "-f --file -p --project-name --profile --env-file --project-directory --progress"
# Where these differ from the flags after it.
_FLAGS_BEFORE_A_SUBCOMMAND = {
    **dict.fromkeys(("docker", "podman", "nerdctl"), _DOCKER_FLAGS),
    **dict.fromkeys(("docker compose", "podman compose"), _COMPOSE_FLAGS),
    **dict.fromkeys(("docker-compose", "podman-compose"), _COMPOSE_FLAGS),
}

_UV_FLAGS = (
    "-p --python -w --with --with-editable --with-requirements --extra --group --only-group "
    "--no-group --package --project --env-file --from --index --index-url --config-file"
)
_NODE_FLAGS = "-F --filter --workspace --package --registry --env-file"
_NODE_FOLDER_FLAGS = "-C --dir --cwd"
_CONTAINER = Runner(
    "-e --env --env-file -u --user -w --workdir -v --volume --volumes-from --mount -p --publish "
    "--name --network --net --entrypoint --platform -l --label -m --memory --cpus --gpus -h "
    "--hostname --add-host --link --pull --restart --cap-add --device --tmpfs --index",
    own_operands=1,
    is_remote=True,
)

RUNNERS = {
    # Python.
    **_each("python, py", Runner("-W -X -c", rewrite=_script)),
    "uv run": Runner(_UV_FLAGS, folder_flags="--directory"),
    **_each("uvx, uv tool run, pipx run", Runner(f"{_UV_FLAGS} --spec", rewrite=_package)),
    "poetry run": Runner("-P --project", folder_flags="-C --directory"),
    **_each("pipenv run, rye run", Runner()),
    **_each("pdm run, hatch run, pixi run", Runner("-p --project -e --env --environment")),
    **_each(
        "conda run, mamba run, micromamba run",
        Runner("-n --name -p --prefix", folder_flags="--cwd"),
    ),
    # JavaScript.
    **_each(
        "npx, pnpx, bunx, bun x, npm exec, npm x",
        Runner(f"{_NODE_FLAGS} -p -w --prefix", script_flags="-c --call", rewrite=_package),
    ),
    **_each(
        "pnpm exec, pnpm dlx, yarn exec, yarn dlx",
        Runner(f"{_NODE_FLAGS} -p", folder_flags=_NODE_FOLDER_FLAGS, rewrite=_package),
    ),
    **_each(
        "pnpm, yarn, yarn run, bun, bun run",
        Runner(_NODE_FLAGS, folder_flags=_NODE_FOLDER_FLAGS, rewrite=_unless_its_own),
    ),
    "yarn workspace": Runner(own_operands=1, rewrite=_unless_its_own),
    # Other languages.
    **_each("bundle exec, composer exec, spring, sail, symfony, shx", Runner()),
    **_each("php, ruby, node", Runner("-d -I --require --import", rewrite=_script)),
    # Environments and secrets.
    **_each(
        "mise exec, mise x",
        Runner(folder_flags="-C --cd", script_flags="-c", rewrite=_after_dashes),
    ),
    "direnv exec": Runner(own_operands=1),
    **_each("dotenv, dotenv-cli, dotenv run, env-cmd", Runner("-e -f -v --file")),
    "cross-env": Runner(rewrite=lambda words, arguments: ["env", *words]),
    **_each(
        "dotenvx run, doppler run, op run, infisical run, aws-vault exec",
        Runner(rewrite=_after_dashes),
    ),
    "railway run": Runner("-s --service -e --environment"),
    # Containers and other hosts.
    **_each("docker exec, docker run, docker container exec, docker container run", _CONTAINER),
    **_each("podman exec, podman run, nerdctl exec, nerdctl run", _CONTAINER),
    **_each("docker compose exec, docker compose run", _CONTAINER),
    **_each("docker-compose exec, docker-compose run", _CONTAINER),
    **_each("podman compose exec, podman compose run", _CONTAINER),
    **_each("podman-compose exec, podman-compose run", _CONTAINER),
    **_each(
        "kubectl exec, oc exec",
        Runner(
            "-n --namespace -c --container --context --kubeconfig", own_operands=1, is_remote=True
        ),
    ),
    **_each("ddev, ddev exec, lando", Runner("-s --service -d --dir", is_remote=True)),
    "ssh": Runner(
        "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w",
        own_operands=1,
        is_remote=True,
        rewrite=_in_a_shell,
    ),
    "wsl": Runner("-d --distribution -u --user --cd --shell-type", is_remote=True),
    "heroku run": Runner("-a --app -r --remote -s --size", is_remote=True, rewrite=_in_a_shell),
    **_each(
        "fly ssh console, flyctl ssh console",
        Runner("-a --app", script_flags="-C --command", is_remote=True, rewrite=_nothing),
    ),
    # Repetition.
    "parallel": Runner("-j --jobs -n -N -a --joblog --colsep --delay", rewrite=_for_each_item),
    # Other spellings of `rm`.
    "unlink": Runner(rewrite=_as_rm),
    "shred": Runner("-n -s --iterations --size", rewrite=_as_rm),
    **_each("rimraf, del-cli, premove", Runner(rewrite=_as_recursive_rm)),
}
