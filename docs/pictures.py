"""Makes wizard.svg and report.svg from real runs in a scratch home."""

import os
import sys
from html import escape
from itertools import groupby
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path[:0] = [str(DOCS.parent), str(DOCS.parent / "tests")]

from benchmarks.common import scratch_home  # noqa: E402
from ccsetup.agents.claude.model import Say, Use  # noqa: E402
from support import CCSETUP, Repository, Template, bash  # noqa: E402
from support.terminal import CTRL_C, Terminal  # noqa: E402

WIDTH, HEIGHT, MARGIN = 8.4, 18, 12
COLOURS = {"default": "#d8dee9", "green": "#a3be8c", "cyan": "#88c0d0", "brown": "#ebcb8b"}
WEIGHTS = {False: "normal", True: "bold"}


def save(name: str, terminal: Terminal, home: Path) -> None:
    rows, lines = len(terminal.text.splitlines()), []
    for row in range(rows):
        cells, spans = [terminal.screen.buffer[row][column] for column in range(80)], ""
        for (colour, bold), run in groupby(cells, lambda cell: (cell.fg, cell.bold)):
            text = escape("".join(cell.data for cell in run).replace(str(home), "~"))
            fill = COLOURS.get(colour, f"#{colour}")
            spans += f'<tspan fill="{fill}" font-weight="{WEIGHTS[bold]}">{text}</tspan>'
        lines.append(f'<text x="{MARGIN}" y="{(row + 1) * HEIGHT + 6}">{spans}</text>\n')
    size = f'width="{80 * WIDTH + 2 * MARGIN:.0f}" height="{rows * HEIGHT + 2 * MARGIN}"'
    font = 'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14"'
    (DOCS / name).write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} xml:space="preserve">\n'
        f'<rect width="100%" height="100%" rx="6" fill="#2e3440"/>\n{"".join(lines)}</svg>\n',
        encoding="utf-8",
    )


with scratch_home() as home:
    os.environ["CCSETUP_CACHE_DIR"] = str(home / "cache")
    shop = Repository(home / "shop", None).init()
    shop.write("pyproject.toml", "[tool.black]\n[tool.ruff.lint]\n[tool.pytest.ini_options]\n")
    wizard = Terminal([*CCSETUP, "new"], shop.root).at("Carry the thread")
    save("wizard.svg", wizard, home)
    wizard.at("Which hooks?", CTRL_C).finish()

    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # For ruff.
    project = Repository(Template.from_checkout(home / "project").root, None)
    project.claude().run(
        bash("git log --patch | head -300"),
        bash("ruff check --isolated --select COM --exit-zero template | head -400"),
        bash("grep -rn 'def pre_tool_use' template"),
        Use("Read", {"file_path": "copier.yml"}),
        Say("The template has the hooks, and one dispatcher that calls them in order."),
        prompt="How is this template laid out?",
    )
    report = Terminal([*CCSETUP, "report"], project.root)
    report.finish()
    save("report.svg", report, home)
