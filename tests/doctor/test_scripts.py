"""What `doctor` says of a hook's code: each mistake, and the sound code that looks like it."""

import json

import pytest

from ccsetup.agents.claude import host
from ccsetup.doctor.examine import examine
from ccsetup.repo.target import SETTINGS, Target
from support import bash

RUNNERS = {"sh": "bash", "py": "python3", "js": "node"}
PATH = "CLAUDE_FILE_PATH"
LOGS_A_FAILURE = (
    "try:\n    save()\nexcept OSError:\n    # Go on.\n    close()\n    print('Not saved')\n"
)
GETS_A_COMMAND = 'build() {\n  echo "npm run build"\n}\n'

MISTAKES = [
    ("unset-variable", "inline", f"bash -c 'wc \"${PATH}\"'"),
    ("unset-variable", "inline", f"python3 -c \"import os; open(os.environ['{PATH}'])\""),
    ("unset-variable", "inline", 'wc "$FILE"'),
    ("unset-variable", "sh", f'file="${PATH}"\n[ -z "$file" ] && exit 0\nwc "$file"'),
    ("unset-variable", "sh", f'. .venv/bin/activate\nsize=$(wc "${{{PATH}%.py}}")'),
    ("unset-variable", "sh", f"cat >> log <<END\n${PATH}\nEND"),
    ("unset-variable", "sh", f'for each in ${PATH}S; do wc "$each"; done'),
    ("unset-variable", "py", f"path = os.environ.get('{PATH}')"),
    ("unset-variable", "py", f"json.load(sys.stdin)\npath = os.environ['{PATH}']"),
    ("unset-variable", "js", f"lint(process.env.{PATH});"),
    ("unset-variable", "sh", 'source "$(dirname "$0")/common.sh"\nwc "$TOOL_INPUT"'),
    ("invisible-output", "sh", """echo '{"continue":true,"feedback":"Run the tests"}'"""),
    (
        "invisible-output",
        "sh",
        r'. ./common.sh; echo "{\"message\": \"${a}\", \"continue\": true}"',
    ),
    ("invisible-output", "py", "print(json.dumps({'continue': True, 'feedback': f'{n} left'}))"),
    ("wrong-field", "sh", "tool_response=$(jq -r .tool_output)"),
    ("wrong-field", "js", "const name = input.toolName;"),
    ("invisible-output", "sh", GETS_A_COMMAND + "build"),
    ("invisible-output", "sh", GETS_A_COMMAND + 'command=$(build)\necho "Run the build"'),
    ("invisible-output", "py", LOGS_A_FAILURE + "print('Run the tests')"),
    ("invisible-output", "js", "console.log(JSON.stringify({additionalContext: text}))"),
    ("stop-unguarded", "py", "def main():\n    return 2\nsys.exit(main())"),
    ("stop-unguarded", "py", '"""Ignores stop_hook_active."""\nsys.exit(2)'),
    ("auto-fix", "sh", 'command -v black && black "$1"'),
]
LOOKALIKES = [
    ("unset-variable", "inline", "jq -r .tool_input.file_path | { read -r file; wc $file; }"),
    ("unset-variable", "inline", "jq --arg file a '$file'"),
    ("unset-variable", "sh", 'TOOL_NAME=$(jq -r .tool_name)\nwc "$TOOL_NAME"'),
    ("unset-variable", "sh", 'mapfile -t TOOL_INPUT\nwc "$TOOL_INPUT"'),
    ("unset-variable", "sh", 'source "$(dirname "$0")/lib.sh"\nwc "$TOOL_NAME"'),
    ("unset-variable", "sh", 'source "$DIR/common.sh"\nwc "$TOOL_NAME"'),
    ("unset-variable", "sh", '. ./common.sh\n. "$DIR/.env"\nwc "$TOOL_INPUT"'),
    ("invisible-output", "sh", """curl -d '{"message": "Done"}' host; echo '{"continue":true}'"""),
    ("invisible-output", "js", "reply({continue: false, message: why, stopReason: why})"),
    ("unset-variable", "sh", 'eval "$(./parse)"\nwc "$TOOL_NAME"'),
    ("unset-variable", "sh", f'wc "${{{PATH}:-}}"'),
    ("unset-variable", "sh", f'wc "${{1:-${PATH}}}"'),
    ("unset-variable", "sh", f': "${{{PATH}:=a}}"\nwc "${PATH}"'),
    ("unset-variable", "sh", f'if [ -n "${PATH}" ]; then wc "${PATH}"; fi'),
    ("unset-variable", "sh", f'if [[ -t 0 && -z ${PATH} ]]; then exit; fi; wc "${PATH}"'),
    ("unset-variable", "sh", f'file=${PATH}\n[ -f "$file" ] || file=$(jq -r .a)'),
    ("unset-variable", "sh", f"true # not ${PATH}\ngrep '${PATH}' a"),
    ("unset-variable", "sh", f"cat > a <<'END'\n${PATH}\nEND"),
    ("unset-variable", "py", f"path = os.environ.get('{PATH}', 'a')"),
    ("unset-variable", "py", f"path = os.getenv('{PATH}') or sys.argv[1]"),
    ("unset-variable", "py", f"path = os.getenv('{PATH}')\npayload = json.load(sys.stdin)"),
    ("unset-variable", "py", f"os.environ['{PATH}'] = 'a'\nopen(os.environ['{PATH}'])"),
    ("unset-variable", "py", f'"""Not ${PATH}."""\nhint = "os.environ[\'{PATH}\']"'),
    ("unset-variable", "js", f"const path = process.env.{PATH} ?? 'a';"),
    ("unset-variable", "js", "const TOOL_NAME = 'a', label = `${TOOL_NAME}`;"),
    ("unset-variable", "js", f"/*\n * process.env.{PATH}\n */"),
    ("wrong-field", "js", "const { tool_name } = input;\nsave(entry.toolName);"),
    ("wrong-field", "js", "const event = require('./input').read();\nsave(event.toolName);"),
    ("wrong-field", "py", "record['tool_output'] = 1\nsave(self.tool_result)"),
    ("invisible-output", "sh", GETS_A_COMMAND + "command=$(build)"),
    ("invisible-output", "sh", GETS_A_COMMAND + "build >> commands"),
    ("invisible-output", "sh", '{ echo "an edit"; date; } | logger'),
    ("invisible-output", "py", '"""Sends no "additionalContext": it only counts."""'),
    ("invisible-output", "py", LOGS_A_FAILURE),
    ("invisible-output", "js", "main().catch(() => {\n  end();\n  console.error('No luck');\n});"),
    ("invisible-output", "py", "import helper\nhelper.reply(additionalContext='a')"),
    ("stop-unguarded", "py", '"""Never calls sys.exit(2)."""\ndef rank():\n    return 2'),
    ("stop-unguarded", "sh", "exit 0 # exit 2 would block"),
    ("stop-unguarded", "sh", ". ./once.sh\nexit 2"),
    ("auto-fix", "sh", "command -v black\nrustfmt --emit stdout a.rs"),
    ("auto-fix", "py", '"""Unlike run(["black", path]), it only reports."""'),
]


def ids_found(root, id, language, code):
    command = code
    if language in RUNNERS:
        (root / f"hook.{language}").write_text(code + "\n")
        command = f'{RUNNERS[language]} "$CLAUDE_PROJECT_DIR"/hook.{language}'
    (root / "helper.py").touch()
    (root / "common.sh").write_text('. "${BASH_SOURCE%/*}/inner.sh"\nshow() { wc "$TOOL_INPUT"; }')
    (root / "inner.sh").write_text("TOOL_NAME=$(jq -r .tool_name)\n. ./common.sh\n")
    (root / ".env").touch()
    event = "Stop" if id == "stop-unguarded" else "PostToolUse"
    path = root / "settings.json"
    hooks = [{"type": "command", "command": command}]
    path.write_text(json.dumps({"hooks": {event: [{"hooks": hooks}]}}))
    return [each.id for each in examine(Target(root), {"local": path})]


@pytest.mark.parametrize(("id", "language", "code"), MISTAKES)
def test_a_mistake_is_found_once(tmp_path, id, language, code):
    assert ids_found(tmp_path, id, language, code).count(id) == 1


@pytest.mark.parametrize(("id", "language", "code"), LOOKALIKES)
def test_sound_code_that_looks_like_a_mistake_is_left_alone(tmp_path, id, language, code):
    assert id not in ids_found(tmp_path, id, language, code)


def test_claude_code_sets_none_of_the_variables_that_are_reported(repo):
    events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    record = {"type": "command", "command": 'env >> "$CLAUDE_PROJECT_DIR/variables"'}
    repo.write(SETTINGS, {"hooks": {event: [{"hooks": [record]}] for event in events}})
    repo.claude().run(bash("true"))
    names = [line.partition("=")[0] for line in repo.read("variables").splitlines()]
    assert names.count("CLAUDE_PROJECT_DIR") == len(events)
    assert not list(filter(host.NEVER_SET.fullmatch, names))
    assert not list(filter(host.NEVER_SET_INLINE.fullmatch, names))
