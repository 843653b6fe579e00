"""Checks what commands print, and then times them with hyperfine."""

import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from inputs import Inputs

ROUNDS = 7
# A virtual machine may have given its free memory back to its host. A command that needs much of it
# is then several times slower, unless it has just run. So up to this time, a first run gets two more.
LONGEST_REPEATED_SECONDS = 3.0
# After two runs, a command gets more only until it has taken this many seconds in all.
PATIENCE = 0.5
# The scale at which answers are checked: small enough for Python, and large enough for threads.
SAMPLE_SCALE = 0.02

Answer = Callable[[Inputs], object]


def values(text: str) -> list[object]:
    """A run of JSON values. Peers respell numbers and escapes, so only meanings can be compared."""
    decoder, space = json.JSONDecoder(), re.compile(r"\s*")
    text, at = text.strip(), 0
    found = []
    while at < len(text):
        value, end = decoder.raw_decode(text, at)
        found.append(value)
        gap = space.match(text, end)
        at = gap.end() if gap else end
    return found


def same(a: object, b: object) -> bool:
    """Equality, but for the last bits of a float, which serde_json does not keep."""
    if a == b:
        return True
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return isinstance(a, float) and isinstance(b, float) and math.isclose(a, b, rel_tol=1e-14)


def nothing(_: Inputs) -> object:
    return []


@dataclass(frozen=True)
class Entrant:
    name: str
    command: str
    answer: Answer = nothing
    # Turns its output into what `answer` gives.
    read: Callable[[str], object] = values
    status: int = 0
    environment: Mapping[str, str] = field(default_factory=dict)

    def is_ours(self) -> bool:
        return self.command.startswith("jsaw ")

    def is_installed(self) -> bool:
        return shutil.which(self.command.removeprefix("xargs ").split()[0]) is not None

    def argv(self) -> list[str]:
        needs_shell = " | " in self.command or " < " in self.command
        return ["sh", "-c", self.command] if needs_shell else shlex.split(self.command)


class Track:
    """Where the commands run."""

    def __init__(self, cache: Path, scale: float) -> None:
        self.inputs = Inputs(cache, scale)
        self.samples = Inputs(cache, min(scale, SAMPLE_SCALE))
        self.export = cache / "hyperfine.json"

    def race(self, files: list[str], entrants: list[Entrant], runs: int = 1) -> dict[str, float]:
        """Each installed entrant's best time in seconds."""
        for name in files:
            self.samples.path(name)
            # Brings it into the page cache.
            subprocess.run(["cat", self.inputs.path(name)], stdout=subprocess.DEVNULL, check=True)
        entrants = [entrant for entrant in entrants if entrant.is_installed()]
        for entrant in entrants:
            self.check(entrant)

        times: dict[str, list[float]] = {entrant.name: [] for entrant in entrants}
        rivals = [entrant.name for entrant in entrants if not entrant.is_ours()]
        for turn in range(ROUNDS):
            for entrant in entrants:
                seconds = self.seconds(entrant, runs)
                if turn == 0 and seconds < LONGEST_REPEATED_SECONDS:
                    seconds = min(seconds, self.seconds(entrant, 2 * runs))
                times[entrant.name].append(seconds)
            rival = min((min(times[name]) for name in rivals), default=0.0)
            entrants = [
                entrant
                for entrant in entrants
                if deserves_another(times[entrant.name], rival, is_ours=entrant.is_ours())
            ]
        return {name: min(own) for name, own in times.items()}

    def check(self, entrant: Entrant) -> None:
        done = subprocess.run(
            entrant.argv(),
            cwd=self.samples.folder,
            env={**os.environ, **entrant.environment},
            capture_output=True,
            check=False,
        )
        if done.returncode != entrant.status:
            sys.exit(f"status {done.returncode} from `{entrant.command}`: {done.stderr[:500]!r}")
        if not same(entrant.read(done.stdout.decode()), entrant.answer(self.samples)):
            sys.exit(f"wrong answer from `{entrant.command}` in {self.samples.folder}")

    def seconds(self, entrant: Entrant, runs: int) -> float:
        options = ["-N", "--ignore-failure", f"--runs={runs}", f"--export-json={self.export}"]
        subprocess.run(
            ["hyperfine", *options, shlex.join(entrant.argv())],
            cwd=self.inputs.folder,
            env={**os.environ, **entrant.environment},
            capture_output=True,
            check=True,
        )
        (result,) = json.loads(self.export.read_bytes())["results"]
        if set(result["exit_codes"]) != {entrant.status}:
            sys.exit(f"`{entrant.command}` failed in {self.inputs.folder}")
        return float(result["min"])

    def peak_bytes(self, command: str) -> int:
        """By GNU time: a child of this process would be charged with Python's own memory."""
        done = subprocess.run(
            ["time", "-f", "%M", "sh", "-c", command],
            cwd=self.inputs.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )
        return int(done.stderr.split()[-1]) * 1024


def deserves_another(times: list[float], best_rival: float, *, is_ours: bool) -> bool:
    """A slow peer that is far from being the fastest gets one round only."""
    if not is_ours and min(times) > max(1.5 * best_rival, PATIENCE / 4):
        return False
    return sum(times) < PATIENCE or (len(times) < 2 and times[0] < 2)
