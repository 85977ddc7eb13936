"""Whether a repository follows a given template. The one that it records is never reached."""

import shlex
from dataclasses import dataclass
from typing import Literal

from ccsetup.repo.answers import Answers
from ccsetup.repo.target import Target
from ccsetup.templates.source import Source


@dataclass(frozen=True)
class Departure:
    state: Literal["not-set-up", "other-template"]
    message: str
    fix: str
    recorded: Answers | None = None


def departure(target: Target, template: Source) -> Departure | None:
    """None if the answers name one of the template's versions. The files may still differ."""
    if not target.is_set_up:
        set_up = target.command(f"new --template {shlex.quote(template.url)}")
        return Departure("not-set-up", f"ccsetup is not set up in {target.root}.", f"Run {set_up}.")
    recorded = target.answers()
    move = target.command(f"update --template {shlex.quote(template.url)}")
    if not Source(recorded.url, base=target.root).is_same_place(template):
        message = f"This repository follows {recorded.url}, not {template.url}."
        return Departure("other-template", message, f"Run {move}.", recorded)
    if foreign := _foreign_part(recorded, template):
        message = f"This repository names {template.url}, which has no {foreign}."
        fix = (
            f"In {target.answers_path.name}, set `_src_path` to the template that it came from. "
            f"Then run {move}."
        )
        return Departure("other-template", message, fix, recorded)
    return None


def _foreign_part(recorded: Answers, template: Source) -> str | None:
    version = template.own(recorded.commit)
    if version is None:
        return f"version {recorded.commit}"
    for hook in map(str, recorded.hooks):
        if hook not in version.catalog.hooks:
            return f"hook {hook} in version {recorded.commit}"
    return None
