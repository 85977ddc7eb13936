"""The plan that adopts handlers."""

from dataclasses import replace

from ccsetup.adopt import removal
from ccsetup.adopt.descriptions import Description
from ccsetup.adopt.survey import Candidate
from ccsetup.changes import staging
from ccsetup.changes.plan import Plan
from ccsetup.changes.staging import Installed
from ccsetup.engine.dispatch.command_hooks.definition import Definition
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo import json_style
from ccsetup.repo.settings import Settings, Wiring
from ccsetup.repo.target import SETTINGS


def plan_adoption(installed: Installed, chosen: list[Candidate]) -> Plan:
    """The descriptions come first. One write then wires them and removes their handlers."""
    target = installed.target
    path = target.path(SETTINGS)
    described = _with_cuts(installed, chosen)
    rendering = installed.wanted(extra=[Definition(d.fields, str(d.path)) for d in described])
    plan = staging.stage(target, installed, rendering)
    # Wiring that was changed by hand must not leave an adopted handler with nothing to start it.
    staging.record(plan, target, installed.answers, rendering, rewire=bool(chosen))
    for description in described:
        style = json_style.in_repository(target.root, description.path)
        plan.put(description.path, style.dumps(description.fields))
    if chosen:
        settings = Document(plan.content(path), path)
        for candidate in chosen:
            removal.remove(settings, candidate.handler)
        plan.put(path, settings.data)
    plan.move_to_end(target.answers_path)
    return plan


def _with_cuts(installed: Installed, chosen: list[Candidate]) -> list[Description]:
    """Cuts are made in the file as `uninstall` would leave it, whatever our wiring is by then."""
    path = installed.target.path(SETTINGS)
    settings = Settings(path, installed.answers.settings_had, installed.answers.settings_added)
    unwired = Document(settings.wired(Wiring()), path)
    described = []
    for candidate in chosen:
        if description := candidate.description:
            cut = removal.cut(unwired, candidate.handler, description.values)
            described.append(replace(description, cut=cut))
    return described
