"""Recall, size and time of squeeze beside head-and-tail, and how its cost grows with size."""

import argparse
import json
import lzma
import random
import re
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from statistics import mean

from runtime.masking import mask
from squeeze import shortened

BUDGET = 4000
# As long as a real one, since the note counts against the budget.
SAVED = (
    f"/home/user/.claude/projects/-home-user-project/{'0' * 36}/tool-results/ccsetup-00000000.txt"
)


def squeezed(log: str) -> str:
    return shortened(mask(log), "make", SAVED, BUDGET) or log


def head_and_tail(log: str) -> str:
    return log[: BUDGET // 2] + log[-BUDGET // 2 :]


def first_and_last_lines(log: str) -> str:
    lines = log.split("\n")
    return "\n".join(lines[:40] + lines[-20:])


def folded(text: str) -> str:
    return " ".join(re.sub(r"\x1b?\[[0-9;?]*[mK]", "", text).split())


def measure(name: str, method: Callable[[str], str], logs: list[dict]) -> None:
    started = time.process_time()
    results = [method(each["log"]) for each in logs]
    milliseconds = (time.process_time() - started) / len(logs) * 1000
    by_project = defaultdict(list)
    for each, result in zip(logs, map(folded, results), strict=True):
        recall = mean(folded(line) in result for line in each["cause"])
        by_project[tuple(each["name"].split("/")[:2])].append(recall)
    overall = mean(recall for recalls in by_project.values() for recall in recalls)
    worst = min(map(mean, by_project.values()))
    sizes = [len(result) for result in results]
    print(
        f"{name:26}{overall:7.3f}{worst:15.2f}{mean(sizes):10,.0f}{max(sizes):9,}{milliseconds:8.1f}"
    )


def growth() -> None:
    words = random.Random(0).choices(
        ["link", "src/a.c:12", "token=", "ok", "x" * 9, "7f3a"], k=3_000_000
    )
    shapes = {
        "a log": "\n".join(" ".join(words[at : at + 8]) for at in range(0, len(words), 8)),
        "one line": " ".join(words),
    }
    print(f"\n{'redact and squeeze':20}{'1 MB':>16}{'10 MB':>17}{'time ratio':>12}")
    for name, text in shapes.items():
        cells, seconds = "", []
        for part in (text[:1_000_000], text[:10_000_000]):
            started = time.process_time()
            squeezed(part)
            seconds.append(time.process_time() - started)
            tracemalloc.start()
            squeezed(part)
            cells += f"{seconds[-1]:7.2f} s{tracemalloc.get_traced_memory()[1] / 1e6:5.0f} MB"
            tracemalloc.stop()
        print(f"{name:19}{cells}{seconds[1] / seconds[0]:12.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", help="a .jsonl.xz file with name, log and cause on each line")
    with lzma.open(parser.parse_args().logs, "rt", encoding="utf-8") as file:
        logs = [json.loads(line) for line in file]
    print(f"{f'{len(logs)} logs':26} recall  worst project mean size  largest  ms/log")
    measure("redact and squeeze", squeezed, logs)
    measure("first and last 2,000", head_and_tail, logs)
    measure("first 40, last 20 lines", first_and_last_lines, logs)
    growth()
