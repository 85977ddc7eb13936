"""Rates each line of a log by how likely it is to explain a failure.

The signals are those that compilers, test runners and linters have in common. A signal also lifts
its neighbours, since an error's details follow it, and rare lines count for more than routine ones.
"""

from __future__ import annotations

from runtime.fast import Regex

_RATED_CHARACTERS = 400

# Lines that name a failed test or state an error.
FAILURE = Regex(
    r"\b(?:FAIL(?:ED|URE)?\b|Failure:|FATAL|[Ff]atal(?: error)?:|panic(?:ked|:)|Traceback|not ok"
    r"|Segmentation fault|[Aa]ssert\w{0,20} failed|Failed assert|undefined reference|ERROR\b"
    r"|error(?:\[\w{1,20}\]| [A-Z]{1,5}\d{1,6})?:)|(?:Error|Exception):"
    r"|^\s{0,40}(?:[\u2717\u2718\u2716\u2715\xd7\u25cf\u274c] |\d{1,5}\) \S|E {2,40}\S|___+ \S|Error\b)"
)
_TROUBLE = Regex(
    r"(?<![\w/.=-])(?:errors?|err!|fail(?:s|ed|ing|ures?)?|exception|fatal|crashed|abort(?:ed|ing)?"
    r"|cannot|can't|could ?n[o']t|unable to|not (?:found|defined)|no such|denied|refused|timed out"
    r"|killed|invalid|unexpected|undefined|unknown|unresolved|missing|mismatch|does ?n[o']t|conflict"
    r"|expected|actual|assert|problems?|issues?|offenses?|violations?|caused by)(?![\w/-]|\.\w)"
    r"|\w(?:error|exception)\b|\*\*\* "
)
_PLACE = Regex(r"\w\.\w{1,8}(?::\d|\(\d{1,6}[,)]|\", line \d)|^\s*\d+:\d+\s|\bline \d")
_ROUTINE = Regex(
    r"^[\W\d]{0,40}(?:ok|pass(?:ed)?|skip(?:ped)?|run|info|debug|download(?:ing|ed)|compiling"
    r"|installing|fetching|collecting|unpacking|setting up|using|building|checking|copying|creating)\b"
    r"|[✓✔√]|\b(?:ok|passed|skipped)\b[\W\d]{0,20}(?:m?s\W?|seconds\W{0,2})?$|\.\. skip"
)
_WARNING = Regex(r"\bwarn(?:ing)?\b|deprecat")
_NO_TROUBLE = Regex(r"\b(?:0|no) (?:errors?|fail\w+|problems|issues)|(?:errors?|fail\w+)[:=] ?0\b")
_DIGITS = Regex(r"\d+")

P = dict(
    trouble=0.4,
    place=0.2,
    after=0.88,
    inside=0.95,
    before=0.6,
    carry=0.7,
    routine=0.15,
    warning=0.3,
    hush=0.5,
    end=0.8,
    end_scale=1200.0,
    near=0.35,
    near_scale=8000.0,
    common=0.3,
    family=0.15,
    again=0.3,
    base=0.02,
    brake=0.5,
    length=0.3,
    first=0.5,
    cr=0.3,
    back=0.7,
)


def rate(lines: list[str]) -> tuple[list[float], list[bool]]:
    starts = [line[:_RATED_CHARACTERS] for line in lines]
    return score(*features(starts))


def features(starts):
    from collections import Counter

    shapes = _DIGITS.sub("0", "\n".join(starts)).split("\n")
    counts = Counter(shapes)
    families = Counter(shape.lstrip()[:10] for shape in shapes)
    known = {shape: _signal(start) for shape, start in dict(zip(shapes, starts)).items()}
    seen = set()
    again = []
    for s in reversed(starts):
        again.append(s in seen)
        seen.add(s)
    return (
        [known[s] for s in shapes],
        [counts[s] for s in shapes],
        [families[s.lstrip()[:10]] for s in shapes],
        [len(s) - len(s.lstrip()) if s.strip() else -1 for s in starts],
        [len(s) for s in starts],
        again[::-1],
    )


def score(kinds, counts, families, indents, sizes, again):
    n = len(kinds)
    S = {
        "failure": 1.0,
        "trouble": P["trouble"],
        "place": P["place"],
        "both": P["trouble"] + P["place"],
    }
    W = {"routine": P["routine"], "warning": P["warning"]}
    rarity = [c ** -P["common"] * f ** -P["family"] for c, f in zip(counts, families)]
    own = [1.0 if k == "failure" else S.get(k, 0.0) * r for k, r in zip(kinds, rarity)]
    weights = [W.get(k, 1.0) for k in kinds]
    after = []
    carried = 0.0
    indent = 0
    hush = None
    for at in range(n):
        i = indents[at]
        if i >= 0:
            if kinds[at] == "warning":
                hush = i
            elif hush is not None and i > hush and kinds[at] != "failure":
                weights[at] *= P["hush"]
            else:
                hush = None
            carried *= P["brake"] if weights[at] < 1 else P["inside"] if i > indent else P["after"]
        after.append(carried)
        if own[at] >= carried:
            carried, indent = own[at], i
    worth = [0.0] * n
    distance = 0.0
    carried = 0.0
    first = kinds.index("failure") if "failure" in kinds else n
    for at in reversed(range(n)):
        if indents[at] < 0:
            continue
        context = max(P["carry"] * after[at], P["back"] * carried) * counts[at] ** -P["cr"]
        carried = max(own[at], carried * P["before"] * (P["brake"] if weights[at] < 1 else 1))
        nearness = P["near"] + (1 - P["near"]) / (1 + distance / P["near_scale"])
        if first - 2 <= at < first + 15:
            nearness += P["first"]
        ending = P["end"] / (1 + (distance / P["end_scale"]) ** 2)
        weight = weights[at] * (P["again"] if again[at] else 1)
        worth[at] = (
            weight
            * ((own[at] + context + P["base"]) * nearness + ending * rarity[at])
            / (1 + sizes[at] / 80) ** P["length"]
        )
        distance += sizes[at] * weight * rarity[at]
    return worth, [k == "failure" for k in kinds]


def _signal(line: str) -> str:
    lower = line.lower()
    if FAILURE.search(line) and not lower.lstrip().startswith(("✓", "✔", "ok ")):
        return "failure"
    if _ROUTINE.search(lower):
        return "routine"
    if _WARNING.search(lower):
        return "warning"
    trouble = _TROUBLE.search(_NO_TROUBLE.sub("", lower))
    place = _PLACE.search(line)
    return "both" if trouble and place else "trouble" if trouble else "place" if place else ""
