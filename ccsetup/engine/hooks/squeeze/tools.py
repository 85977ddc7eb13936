"""Which programs run things and which answer questions. A program that is not here is unknown."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They print little, so they do not decide what a command line is for.
QUIET = _words(
    "cd pushd popd echo printf true false : for pwd export set unset source . sleep wait exit "
    "mkdir rm cp mv touch chmod ln kill test [ [[ wc date which eval trap nproc pkill nvm "
    "gofmt goimports black isort"
)
QUIET_IN_GIT = _words("add clone pull fetch checkout switch restore merge rebase rm mv")
LISTING_IN_GIT = _words("status branch stash rev-parse --oneline --stat")
# When these print much, it is the tests and linters of the repository's own hooks.
RUNNING_HOOKS_IN_GIT = _words("commit push")
# After a pipe, they pass on a part of the output without choosing by its content.
PASSING_ON = _words("head tail tee cat less more select-object out-string")
# They choose by content, so every line that is left was asked for.
FILTERS = _words(
    "grep egrep fgrep rg ag ack jq yq awk sed cut sort uniq select-string findstr where-object"
)
READERS = FILTERS | _words(
    "cat head tail nl bat less more get-content gc ls find fd tree du df ps lsof stat diff "
    "gh glab curl wget http kubectl aws gcloud az psql mysql sqlite3 journalctl env printenv"
)
# Claude Code counts their exit status 1 as an answer, and not as a failure.
ANSWERING_BY_STATUS = _words("grep egrep fgrep rg find diff test [")
ANSWERING_BY_STATUS_IN_GIT = _words("diff grep")

# Whatever their operands, these test, build or check.
RUNNERS = _words(
    "pytest py.test unittest tox nox jest vitest mocha ava karma rspec phpunit pest ctest bats "
    "gotestsum ginkgo tsc webpack rollup esbuild tsup ninja cmake meson msbuild "
    "xcodebuild gcc g++ cc clang clang++ rustc javac "
    "eslint ruff mypy pyright flake8 pylint rubocop golangci-lint pre-commit sphinx-build "
    "swiftlint stylelint oxlint configure"
)
# These build when they are given no target.
MAKERS = _words("make gmake mvn mvnw gradle gradlew sbt ant")
# For these, the subcommand or the name of the task decides.
TASK_RUNNERS = _words(
    "npm pnpm yarn bun deno turbo nx lerna ng next vite astro nuxt playwright cypress biome "
    "cargo go dotnet swift zig flutter dart mix stack cabal lein bazel rake rails composer "
    "pip pip3 uv poetry pdm pipenv hatch conda mamba micromamba gem bundle pod "
    "apt apt-get dnf yum apk brew mise just task docker podman docker-compose terraform tofu "
    "nix mkdocs artisan manage.py setup.py "
    "run"  # What `pnpm run build` seems to start.
)
# Their first operand is a script, whose name decides.
INTERPRETERS = _words("sh bash zsh dash pwsh")
# What may come between a task runner and its task.
BEFORE_A_TASK = _words("run run-script compose buildx pip mod")
FLAGS_WITH_A_VALUE = (
    "-C -c -f -F -w --file --filter --prefix --cwd --dir --directory --workspace --project "
    "--with --extra --group --python --git-dir --work-tree --namespace"
)

# Words in the name of a task or a script.
RUN_WORDS_OF_SCRIPTS = _words("test tests spec e2e build rebuild compile install ci lint")
RUN_WORDS = RUN_WORDS_OF_SCRIPTS | _words(
    "i add update upgrade sync restore check checks typecheck tsc clippy vet fmt format verify "
    "tidy download pull apply clean package publish all assemble release dist jar "
    "pytest jest vitest nextest"
)
LINT_WORDS = _words(
    "lint check checks typecheck fmt format vet clippy tsc eslint ruff mypy pyright flake8 pylint "
    "rubocop swiftlint stylelint oxlint"
)
QUESTION_WORDS = _words(
    "help list ls show print log logs status info tree tasks dependencies dependency outdated "
    "why explain diff config query version"
)
# With one of these flags, a runner runs nothing, or its report is the answer.
QUESTION_FLAGS = _words(
    "--help -h --version --list -list --list-tests --listTests --collect-only --co --fixtures "
    "--dry-run --showConfig --print-config --json --diff --statistics -E "
    "--listFiles --explainFiles --traceResolution"
)
# Their `-t` and `-s` have nothing to do with tests.
WITH_OTHER_SHORT_FLAGS = _words("docker podman nx git")
# With one of these, Claude wants to read what the tests print.
CLOSE_LOOK_FLAGS = _words(
    "-run -k -s -t -bench --nocapture --no-capture --capture --show-output --grep --tests "
    "--testNamePattern --test-name-pattern --durations -Dtest"
)
COVERAGE_WORDS = _words("cov cover coverage")
