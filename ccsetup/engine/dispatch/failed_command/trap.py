"""The shell code that hands a failed command's output to `rewrite`, in bash and zsh.

Claude Code runs the text of each SessionStart handler's CLAUDE_ENV_FILE before each command.
"""

from __future__ import annotations

import os
from shlex import quote

from ccsetup.engine.api.event import Event
from ccsetup.engine.dispatch.levels import PLUGIN
from ccsetup.engine.system import env_file

_HEADING = "# ccsetup: mask and shorten the output of a command that fails"
_NOTICE = "[ccsetup could not mask or shorten this output. Run: ccsetup doctor]"
# A shell has one EXIT trap, and the last one set wins. Claude Code runs the handlers' files in the
# order of their numbers, so a file with a high number can take over a later handler's trap.
_ENV_FILE_PREFIX = "sessionstart-hook-"
_LAST_ENV_FILE = f"{_ENV_FILE_PREFIX}9999.sh"
# A plugin's trap does the work of every install's, so it is set after theirs.
_PLUGINS_ENV_FILE = f"{_ENV_FILE_PREFIX}9998.sh"

# The descriptor is copied before the command can point its own elsewhere.
_FOR_BASH = """
__ccsetup_fd=219
if [ -f /dev/fd/1 ]; then exec 219>&1; fi
__ccsetup_find='eval "__ccsetup_words=($(trap -p EXIT))"; __ccsetup_found=${__ccsetup_words[2]-}'
"""
# zsh shows its traps neither to a subshell nor to a function, so they pass through a file.
_FOR_ZSH = """
__ccsetup_fd=219
if [ -f /dev/fd/1 ]; then exec {__ccsetup_fd}>&1; fi
__ccsetup_find='
__ccsetup_found= __ccsetup_file=${TMPDIR:-/tmp}/ccsetup-traps-$$-$RANDOM$RANDOM
if (( ${+functions[TRAPEXIT]} )); then
  functions[__ccsetup_their_function]=${functions[TRAPEXIT]}
  __ccsetup_found=__ccsetup_their_function
elif { trap >"$__ccsetup_file"; } 2>/dev/null; then
  __ccsetup_read_traps
fi'
__ccsetup_read_traps() {
  emulate -L zsh
  local -a words=(${(z)"$(<$__ccsetup_file)"})
  local place=${words[(Ie)EXIT]}
  if (( place )); then __ccsetup_found=${(Q)words[place-1]}; fi
  zmodload -F zsh/files b:zf_rm && zf_rm -f $__ccsetup_file
}
"""
# Their trap runs first, so that what it prints is masked. It sees the command's status as $?, and
# may end in `exit`, which would skip our part.
_TRAP = """\
if [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ]; then
  if [ -n "${ZSH_VERSION-}" ]; then eval %(zsh)s; else eval %(bash)s; fi
  __ccsetup_rewrite() {
    %(command)s "${PWD-}" %(script)s >&"$__ccsetup_fd"
  }
  __ccsetup_finish() {
    [ "$1" = 0 ] || { __ccsetup_rewrite; } 2>/dev/null || echo %(notice)s >&2 || :
  }
  __ccsetup_exit() {
    set -- "${1-$__ccsetup_status}"
    [ "${BASH_SUBSHELL-}${ZSH_SUBSHELL-}" != 0 ] || __ccsetup_finish "$1"
    builtin exit "$1"
  }
  __ccsetup_return() { return "$__ccsetup_status"; }
  __ccsetup_on_exit() {
    __ccsetup_status=$?
    if [ -n "${__ccsetup_theirs-}" ]; then
      eval 'exit() { __ccsetup_exit "$@"; }'
      if __ccsetup_return; then eval "$__ccsetup_theirs" || :
      else eval "$__ccsetup_theirs" || :; fi
    fi
    __ccsetup_finish "$__ccsetup_status"
  }
  __ccsetup_arm='eval "$__ccsetup_find"
    [ "$__ccsetup_found" = __ccsetup_on_exit ] || __ccsetup_theirs=$__ccsetup_found
    trap __ccsetup_on_exit EXIT'
  eval "$__ccsetup_arm"
fi
"""
_TRAP_AGAIN = 'eval "${__ccsetup_arm-}"'


def set_trap(event: Event, level: str) -> None:
    path = env_file.path()
    if not path:
        return
    arguments = ("--failed", level, event.transcript_path)
    parts = {
        "bash": quote(_FOR_BASH),
        "zsh": quote(_FOR_ZSH),
        "notice": quote(_NOTICE),
        "command": env_file.dispatch_command(event.project_dir, event.session_id, *arguments),
        "script": env_file.SCRIPT,
    }
    folder, name = os.path.split(path)
    is_numbered = name.startswith(_ENV_FILE_PREFIX)
    if is_numbered and level == PLUGIN:
        path = os.path.join(folder, _PLUGINS_ENV_FILE)
    env_file.add_once(path, _HEADING, _TRAP % parts)
    if is_numbered:
        env_file.add_once(os.path.join(folder, _LAST_ENV_FILE), _HEADING, _TRAP_AGAIN)
