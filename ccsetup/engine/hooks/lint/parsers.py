"""Turns what each linter prints into findings."""

from __future__ import annotations

import json
import os
import re
from typing import Any
from urllib.parse import unquote

from ccsetup.engine.hooks.lint.findings import Finding
from ccsetup.engine.system.process import Finished

# What the next edit usually cures: a name that is not used, defined or assigned again yet.
_RUFF_WAITS = ("F401", "F821", "F822", "F841", "RUF059", "ARG")  # Starts of codes.
_ESLINT_WAITS = re.compile(
    r"(no-(unused-(vars|imports|private-class-members)|undef)|prefer-const)$"
)
_BIOME_WAITS = re.compile(
    r"/(noUnused(Imports|Variables|FunctionParameters|PrivateClassMembers)"
    r"|noUndeclaredVariables|useConst)$"
)
_SHELLCHECK_WAITS = ("SC2034", "SC2154", "SC2329")
_GO_WAITS = re.compile(
    r"(imported|declared) (as \w+ )?(and|but) not used| undefined \(type"
    r"|^(undefined|undeclared name): "
)

_SHELLCHECK_GIVES_UP = ("SC1072", "SC1073")
_BIOME_LINE = re.compile(r"(?m)^::(?:error|warning) title=([^,]+),file=.*?,line=(\d+).*?::(.*)")
_GO_LINE = re.compile(r"(?m)^(vet(?:\.exe)?: )?(.+?\.go):(\d+):(?:\d+:)? (.+)")
_GO_LACKS_MODULE = re.compile(r"GOPROXY=off|missing go\.sum entry")
_CANNOT_START = (126, 127)  # The statuses of a shell that cannot start a program.
_LINE_NUMBER = r"(?::|\(|: line |\", line )(\d+)"


class CannotLintError(Exception):
    """The linter failed for a reason that is not in the file. Its text is the linter's own."""


def ruff(done: Finished) -> list[Finding]:
    findings = []
    for item in _json(done):
        rule = item["code"] or "invalid-syntax"
        is_fatal = rule in ("invalid-syntax", "E999")
        line = item["location"]["row"]
        can_wait = rule.startswith(_RUFF_WAITS)
        findings.append(Finding(line, rule, item["message"], can_wait, is_fatal))
    return findings


def eslint(done: Finished) -> list[Finding]:
    findings = []
    for item in [message for file in _json(done) for message in file["messages"]]:
        rule = item.get("ruleId") or ""
        is_fatal = bool(item.get("fatal"))
        line = item.get("line")
        if (is_fatal and not line) or item["message"].startswith("Definition for rule"):
            raise CannotLintError(item["message"])
        if line:  # With none, it says that the file is ignored.
            can_wait = bool(_ESLINT_WAITS.search(rule))
            findings.append(Finding(line, rule, item["message"], can_wait, is_fatal))
    return findings


def biome(done: Finished) -> list[Finding]:
    findings = [
        Finding(int(line), rule, unquote(text), bool(_BIOME_WAITS.search(rule)), rule == "parse")
        for rule, line, text in _BIOME_LINE.findall(done.stdout)
        if rule == "parse" or rule.startswith(("lint", "plugin", "suppressions"))
    ]
    if done.status != 0 and not findings:
        raise CannotLintError(_output(done))
    return findings


def shellcheck(done: Finished) -> list[Finding]:
    findings = []
    for item in _json(done)["comments"]:
        rule = f"SC{item['code']}"
        if rule == "SC1134":  # Its configuration does not parse.
            raise CannotLintError(item["message"])
        # pre-commit passes the sourced files too, so there it would not be said.
        if rule != "SC1091":
            can_wait, is_fatal = rule in _SHELLCHECK_WAITS, rule in _SHELLCHECK_GIVES_UP
            findings.append(Finding(item["line"], rule, item["message"], can_wait, is_fatal))
    return findings


def go_vet(done: Finished, folder: str, file: str) -> list[Finding]:
    """Only those in `file`. Vet reads its whole package."""
    output = _output(done)
    if "build constraints exclude all Go files" in output:
        return []
    lines = _GO_LINE.findall(output)
    if done.status != 0 and (not lines or _GO_LACKS_MODULE.search(output)):
        raise CannotLintError(output)
    return [
        Finding(int(line), "", text.strip(), bool(_GO_WAITS.search(text)), bool(prefix))
        for prefix, path, line, text in lines
        if os.path.normpath(os.path.join(folder, path)) == file
    ]


def go_gave_up(done: Finished) -> bool:
    """Whether the package does not compile, in whichever file."""
    return any(prefix for prefix, *_ in _GO_LINE.findall(_output(done)))


def custom(done: Finished, root: str, name: str) -> list[Finding]:
    """Paths lose `root`, so that they are the same for a private copy."""
    output = _output(done).replace(os.path.join(root, ""), "")
    failed_in_silence = not output and done.status not in (0, 1)  # grep exits 1 on no match.
    if failed_in_silence or done.status in _CANNOT_START:
        raise CannotLintError(output or f"It exited with {done.status}, and printed nothing.")
    findings = []
    for text in filter(str.strip, output.splitlines()):
        place = re.search(re.escape(name) + _LINE_NUMBER, text)
        findings.append(Finding(int(place[1]) if place else 0, "", text.rstrip()))
    if done.status == 0:  # Warnings name a line, and "All checks passed" does not.
        return [finding for finding in findings if finding.line]
    return findings


def _json(done: Finished) -> Any:
    if done.status not in (0, 1):
        raise CannotLintError(done.stderr or done.stdout)
    try:
        return json.loads(done.stdout)
    except ValueError:
        raise CannotLintError(_output(done)) from None


def _output(done: Finished) -> str:
    return f"{done.stdout}\n{done.stderr}".strip()
