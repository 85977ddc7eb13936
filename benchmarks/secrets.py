"""Secrets masked and ordinary text altered, beside detect-secrets, and how the cost grows.

A third of the labelled rows, picked by a hash of their text, is held out: rules are tuned on the
rest, and `--misses` never shows it.
"""

import argparse
import hashlib
import json
import lzma
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from ccsetup.engine.secrets.masking import mask

HOSTILE_REPEATS = (
    *("password=", 'key="', "token=a,", "://a:", "eyJ", "bearer ", "curl ", "cookie: a=", "aB3"),
    *("machine a login ", "mysql ", "a:5432:", "kind: Secret\ndata:\n", "kind: Secret data: {"),
    *("/token/", "pat", "ab_", '"a1', " ", "A" * 64 + "\n", "Private-Lines: 1\n"),
)
EVERY_HINT = "\npassword bearer kind: Secret " + "aB3" * 8  # So that every finder runs.
SMALL, LARGE = 50_000, 200_000
# Run by the scanner's own interpreter. With no verification filter set, it uses no network.
SCANNER = """
import json, sys, tempfile
from detect_secrets.core.scan import scan_file
from detect_secrets.settings import default_settings

with default_settings() as settings, tempfile.TemporaryDirectory() as folder:
    settings.disable_filters(
        "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
    )
    found = []
    for text in json.load(sys.stdin):
        with open(folder + "/text", "w", encoding="utf-8") as file:
            file.write(text)
        found.append([each.secret_value for each in scan_file(folder + "/text")])
json.dump(found, sys.stdout)
"""


class Row(NamedTuple):
    text: str
    secret: str | None

    @property
    def is_held_out(self) -> bool:
        return hashlib.sha256(self.text.encode()).digest()[0] % 3 == 0

    def is_right(self, masked: str) -> bool:
        """A secret is masked when no piece as long as a third of it, and at least 8, is left."""
        if self.secret is None:
            return masked == self.text
        size = min(len(self.secret), max(8, len(self.secret) // 3))
        starts = range(len(self.secret) - size + 1)
        return not any(self.secret[start : start + size] in masked for start in starts)


def read_rows(path: Path) -> list[Row]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [Row(row["text"], row["secret"]) for row in map(json.loads, lines)]


def masked_by_scanner(python: Path, texts: list[str]) -> list[str]:
    answer = subprocess.check_output([python, "-c", SCANNER], input=json.dumps(texts), text=True)
    masked = []
    for text, values in zip(texts, json.loads(answer), strict=True):
        for value in sorted(values, key=len, reverse=True):
            text = text.replace(value, "[masked]")
        masked.append(text)
    return masked


def print_scores(tool: str, rows: list[Row], masked: list[str]) -> None:
    results = list(zip(rows, masked, strict=True))
    parts = {"tuned on": [False], "held out": [True], "all": [False, True]}
    for name, wanted in parts.items():
        part = [(row, row.is_right(text)) for row, text in results if row.is_held_out in wanted]
        print(f"{tool:15} {name:9} {summary(part)}")


def summary(results: list[tuple[Row, bool]]) -> str:
    secrets = [is_right for row, is_right in results if row.secret]
    ordinary = [is_right for row, is_right in results if not row.secret]
    return (
        f"{sum(secrets)} of {len(secrets)} secrets masked ({sum(secrets) / len(secrets):.1%}), "
        f"{ordinary.count(False)} of {len(ordinary)} ordinary lines altered"
    )


def compare(rows: list[Row], scanner: Path | None, show_misses: bool) -> None:
    texts = [row.text for row in rows]
    masked = [mask(text) for text in texts]
    print_scores("ccsetup", rows, masked)
    if scanner:
        print_scores("detect-secrets", rows, masked_by_scanner(scanner, texts))
    for row, text in zip(rows, masked, strict=True):
        if show_misses and not row.is_held_out and not row.is_right(text):
            print(f"  {text[:300]!r}")


def count_altered(folder: Path, pattern: str, skipped: list[str], show_lines: bool) -> None:
    read = altered = 0
    for path in sorted(folder.rglob(pattern)):
        if not path.is_file() or set(skipped) & set(path.relative_to(folder).parts):
            continue
        text = path.read_text(encoding="utf-8", errors="replace")
        if "\0" in text:
            continue
        masked = mask(text)
        read += 1
        altered += masked != text
        if show_lines:
            print_changes(path, text, masked)
    print(f"{folder}: {altered} of {read} text files altered")


def print_changes(path: Path, text: str, masked: str) -> None:
    for before, after in zip(text.split("\n"), masked.split("\n"), strict=False):
        if before != after:
            print(f"  {path.name}: {before.strip()[:200]}")


def seconds(repeat: str, size: int) -> float:
    text = repeat * (size // len(repeat)) + EVERY_HINT
    start = time.process_time()
    mask(text)
    return time.process_time() - start


def print_growth() -> None:
    print(f"Time for {LARGE} characters, and its ratio to that for {SMALL}:")
    for repeat in HOSTILE_REPEATS:
        seconds(repeat, SMALL // 100)
        small, large = seconds(repeat, SMALL), seconds(repeat, LARGE)
        print(f"  {repeat[:24]!r:30} {large * 1000:6.0f} ms {large / small:5.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, help="a .jsonl.xz of rows with `text` and `secret`")
    parser.add_argument("--scanner", type=Path, help="a Python that has detect-secrets")
    parser.add_argument("--folder", type=Path, action="append", default=[], help="ordinary files")
    parser.add_argument("--files", default="*", help="a pattern for the names to read there")
    parser.add_argument("--skip", action="append", default=[".git"], help="a folder's name")
    parser.add_argument("--misses", action="store_true", help="show what went wrong")
    parser.add_argument("--growth", action="store_true", help="time hostile repeats at two sizes")
    given = parser.parse_args()
    if not (given.texts or given.folder or given.growth):
        sys.exit("Give --texts, --folder or --growth.")
    if given.texts:
        compare(read_rows(given.texts), given.scanner, given.misses)
    for folder in given.folder:
        count_altered(folder, given.files, given.skip, given.misses)
    if given.growth:
        print_growth()


if __name__ == "__main__":
    main()
