"""Reads the manual."""

import re

from support import CHECKOUT


def page(name):
    return (CHECKOUT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)
