#!/bin/sh
# Starts dispatch.py with a working Python 3.9 or later. Always exits 0: exit 2 would block Claude.
# The usual path runs shell built-ins only, because it is paid for on every tool call.

case $0 in
*/*) here=${0%/*} ;;
*) here=. ;;
esac
state=${CCSETUP_STATE_DIR:-${XDG_STATE_HOME:-$HOME/.local/state}/ccsetup}

# Prints the interpreter's own path, so that a pyenv or asdf shim runs once and not on each call.
find_python() {
	probe='import os, sys
if sys.version_info < (3, 9): sys.exit(1)
sys.stdout.buffer.write(os.fsencode(os.path.realpath(sys.executable).replace(os.sep, "/")))'
	for candidate in python3 python 'py -3'; do
		# shellcheck disable=SC2086 # "py -3" is two words.
		found=$($candidate -I -S -c "$probe" 2>/dev/null </dev/null) && [ -x "$found" ] &&
			printf '%s\n' "$found" && return
	done
}

# Logs a failure, and tells the person once a session. $1 holds no quote or backslash.
give_up() {
	payload=$(head -c 2000 2>/dev/null)
	session=$(printf '%s' "$payload" | sed -n 's/.*"session_id": *"\([A-Za-z0-9_-]*\)".*/\1/p' 2>/dev/null)
	told=$state/sessions/${session:-unknown}/launcher-failed
	[ -d "$told" ] && exit 0
	{
		mkdir -p "$told" &&
			printf '{"time": %s, "hook": "launcher", "outcome": "failed", "message": "%s"}\n' \
				"$(date +%s)" "$1" >"$state/launcher.jsonl"
	} 2>/dev/null
	printf '{"systemMessage": "ccsetup hooks are not running: %s"}\n' "$1"
	exit 0
}

python=$CCSETUP_PYTHON
[ -z "$python" ] && [ -r "$state/python" ] && IFS= read -r python <"$state/python"
if [ ! -x "$python" ]; then
	python=$(find_python)
	[ -n "$python" ] && (
		umask 077
		mkdir -p "$state" && echo '*' >"$state/.gitignore" &&
			printf '%s\n' "$python" >"$state/python.$$" && mv -f "$state/python.$$" "$state/python"
	) 2>/dev/null
fi

[ -n "$python" ] && "$python" -I -S "$here/dispatch.py" "$@" && exit 0

umask 077
[ -z "$python" ] && give_up 'no Python 3.9 or later was found as python3, python or py -3. Install one.'
rm -f "$state/python" 2>/dev/null
give_up 'dispatch.py or the runtime beside it is missing or broken. Run: ccsetup status'
