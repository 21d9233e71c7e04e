"""Runs the benchmarks of speed, and writes what each prints between its two marks in docs/performance.md."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.support.figures import say
from benchmarks.support.processes import ROOT

PAGE = ROOT / "docs" / "performance.md"
# The page names its own parts, so a new benchmark needs only a section there.
PART = re.compile(r"(<!-- python -m benchmarks\.(?P<line>[^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def measured(line: str) -> str:
    load = os.getloadavg()[0]
    module, *arguments = line.split()
    command = [sys.executable, "-m", f"benchmarks.{module}", *arguments]
    tables = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    [processor, *_] = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["unnamed processor"]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    machine = f"{os.cpu_count()} cores ({processor}), {memory:.0f} GB, load {load:.1f} at the start"
    return f"{tables}\n\n<sub>`python -m benchmarks.{line}`, {time.strftime('%Y-%m-%d')}: {machine}.</sub>\n"


def write(line: str, text: str) -> None:
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(PART.sub(lambda part: part[1] + text + part[3] if part["line"] == line else part[0], page), "utf-8")


@click.command()
@click.argument("parts", nargs=-1)
def main(parts: Sequence[str]) -> None:
    """Measures the PARTS, such as `peers` or `scale`, or else all, and rewrites their tables in docs/performance.md."""
    lines = [part["line"] for part in PART.finditer(PAGE.read_text(encoding="utf-8"))]
    if unknown := set(parts) - {name for line in lines for name in (line, line.split()[0])}:
        raise click.UsageError(f"There is no part “{min(unknown)}”. The parts are: {', '.join(lines)}.")
    failed = []
    for line in (line for line in lines if not parts or {line, line.split()[0]} & set(parts)):
        say(line)
        try:
            write(line, measured(line))
        except subprocess.CalledProcessError:
            failed.append(line)
    if failed:
        raise click.ClickException(f"These failed, and keep their earlier figures: {', '.join(failed)}.")


main()
