"""Scaffolds, updates and proves Claude Code hooks."""

import os
import sys

# The command line reads options, parses shell and masks secrets with the hooks' own code.
_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_IN_WHEEL = os.path.join(_PACKAGE, "_hooks")
_IN_CHECKOUT = os.path.join(os.path.dirname(_PACKAGE), "template", ".claude", "hooks", "ccsetup")
sys.path.insert(0, _IN_WHEEL if os.path.isdir(_IN_WHEEL) else _IN_CHECKOUT)
