"""What is measured. Each section gives Markdown tables, by the names of their markers."""

import csv
import json
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import chart
from inputs import DOCUMENTS, FIELDS, PUBLIC, Inputs, public_folder
from timing import Answer, Entrant, Track, nothing, values

Tables = dict[str, str]
PEERS = ["simdjson", "sonic-rs", "serde_json", "jsonxf", "qj", "jq"]
POINTERS = ",".join(FIELDS)
EXTRACT = f"jsaw extract {POINTERS}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are text, and the rest are figures."""
    rule = ["---"] * labels + ["--:"] * (len(header) - labels)
    cells = ([cell.replace("|", r"\|") for cell in row] for row in [header, rule, *rows])
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.{2 if seconds < 0.01 else 0}f} ms"


def ratio(factor: float) -> str:
    return f"{factor:.{2 if factor < 2 else 1}f}×"


@lru_cache(maxsize=2)
def content(name: str, inputs: Inputs) -> list[object]:
    return values(inputs.read(name).decode())


def follow(value: object, pointer: str) -> object:
    for key in pointer.split("/")[1:]:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def fields(name: str, inputs: Inputs) -> list[list[object]]:
    return [[follow(record, pointer) for pointer in FIELDS] for record in content(name, inputs)]


def tabbed(text: str) -> object:
    return [values(row) for row in text.splitlines()]


def document_entrants(job: str, name: str, *, with_jq: bool) -> list[Entrant]:
    answer: Answer = nothing if job == "validate" else partial(content, name)
    commands = {
        "jsaw": f"jsaw {job}",
        "simdjson": f"simdjson_peer {job}",
        "sonic-rs": f"rust_peer sonic-{job}",
        "serde_json": f"rust_peer serde-{job}",
    }
    # On deep nesting, jsonxf is too slow to be worth the wait.
    if job != "validate" and name != "deep.json":
        commands["jsonxf"] = "jsonxf -m -i" if job == "minify" else "jsonxf -i"
    if with_jq:
        program = {"validate": "empty", "minify": "-c .", "pretty": "."}[job]
        commands |= {tool: f"{tool} {program}" for tool in ("qj", "jq")}
    return [Entrant(tool, f"{command} {name}", answer) for tool, command in commands.items()]


def log_entrants(job: str, name: str, *, with_jq: bool) -> list[Entrant]:
    tools = ["qj", "jq"] if with_jq else ["qj"]
    if job == "validate":
        return [
            Entrant("jsaw", f"jsaw validate {name}"),
            Entrant("simdjson", f"simdjson_peer lines {name}"),
            Entrant("sonic-rs", f"rust_peer sonic-lines {name}"),
            *(Entrant(tool, f"{tool} empty {name}") for tool in tools),
        ]
    answer, listed, program = partial(fields, name), " ".join(FIELDS), POINTERS.replace("/", ".")
    return [
        Entrant("jsaw", f"{EXTRACT} {name}", answer),
        Entrant("simdjson", f"simdjson_peer extract {name} {listed}", answer, tabbed),
        Entrant("sonic-rs", f"rust_peer sonic-extract {name} {listed}", answer, tabbed),
        *(Entrant(tool, f"{tool} -c [{program}] {name}", answer) for tool in tools),
    ]


def speeds(track: Track, job: str, name: str, *, with_jq: bool) -> dict[str, float]:
    """In GB/s."""
    entrants = log_entrants if name.endswith(".ndjson") else document_entrants
    times = track.race([name], entrants(job, name, with_jq=with_jq))
    return {tool: track.inputs.size(name) / seconds / 1e9 for tool, seconds in times.items()}


def lead(speed: dict[str, float], peers: Sequence[str] = PEERS) -> str:
    rivals = [speed[peer] for peer in peers if peer in speed]
    return ratio(speed["jsaw"] / max(rivals)) if rivals else ""


def speed_table(results: dict[tuple[str, str], dict[str, float]]) -> str:
    tools = [tool for tool in ["jsaw", *PEERS] if any(tool in row for row in results.values())]
    rows = [
        [name, job, *(f"{speed[tool]:.2f}" if tool in speed else "" for tool in tools), lead(speed)]
        for (job, name), speed in results.items()
    ]
    return table(["Input", "Job", *tools, "Lead"], rows, labels=2)


def headline(track: Track) -> Tables:
    titles = {
        ("validate", "records.json"): "Validate a document",
        ("minify", "records.json"): "Minify a document",
        ("pretty", "records.json"): "Indent a document",
        ("validate", "log.ndjson"): "Validate a log",
        ("extract", "log.ndjson"): "Extract five fields from a log",
    }
    results = {heat: speeds(track, *heat, with_jq=True) for heat in titles}
    by_title = {titles[heat]: speed for heat, speed in results.items()}
    rows = [
        [title, f"{speed['jsaw']:.1f} GB/s", lead(speed), lead(speed, ["jq"])]
        for title, speed in by_title.items()
    ]
    return {
        "headline": speed_table(results),
        "summary": table(["Job", "jsaw", "Against the fastest peer", "Against jq"], rows),
        "chart": chart.draw(by_title),
    }


def shapes(track: Track) -> Tables:
    names = [name for name in DOCUMENTS if name != "records.json"]
    names += PUBLIC if public_folder() else []
    heats = [(job, name) for name in names for job in ("validate", "minify", "pretty")]
    # Indented, it would be gigabytes of spaces.
    heats.remove(("pretty", "deep.json"))
    heats += [("validate", "traces.ndjson"), ("extract", "traces.ndjson")]
    return {"shapes": speed_table({heat: speeds(track, *heat, with_jq=False) for heat in heats})}


def duel(track: Track, files: list[str], ours: Entrant, other: Entrant, target: float) -> list[str]:
    times = track.race(files, [ours, other])
    mine, theirs = times[ours.name], times[other.name]
    return [ours.name, other.name, ms(mine), ms(theirs), ratio(theirs / mine), f"{target:g}×"]


DUEL = ["jsaw", "Against", "Time", "Its time", "Speed", "Target"]


def options(track: Track) -> Tables:
    log = "log.ndjson"
    rows = partial(fields, log)
    plain = Entrant("plain `extract`", f"{EXTRACT} {log}", rows)

    def errors(inputs: Inputs) -> object:
        return [row for row in rows(inputs) if row[FIELDS.index("/level")] == "error"]

    def cells(inputs: Inputs) -> object:
        return [["" if cell is None else str(cell) for cell in row] for row in rows(inputs)]

    def read_cells(delimiter: str, text: str) -> object:
        return list(csv.reader(text.splitlines(), delimiter=delimiter))

    def variant(flags: str, name: str, remark: str = "") -> Entrant:
        return Entrant(f"`{flags}`{remark}", f"{EXTRACT} {flags} {name}", rows)

    variants = [
        (replace(variant("--where /level=error", log), answer=errors), 0.8),
        (replace(variant("-f tsv", log), answer=cells, read=partial(read_cells, "\t")), 0.8),
        (replace(variant("-f csv", log), answer=cells, read=partial(read_cells, ",")), 0.8),
        (variant("--on-error skip", "dirty.ndjson", ", 1% bad lines"), 0.6),
        (variant("--skip-prefix", "prefixed.ndjson", ", a prefix on every line"), 0.6),
        (variant("--each ''", "log-array.json", ", the records in one array"), 0.6),
    ]
    results = [
        duel(track, [log, ours.command.split()[-1]], ours, plain, target)
        for ours, target in variants
    ]
    direct = Entrant("gzip input", f"{EXTRACT} {log}.gz", rows)
    piped = Entrant("`zcat FILE | jsaw`", f"zcat < {log}.gz | {EXTRACT}", rows)
    broken = Entrant("`validate`, a fault in the last byte", "jsaw validate broken.json", status=1)
    whole = Entrant("no fault", "jsaw validate records.json")
    results.append(duel(track, [f"{log}.gz"], direct, piped, 1))
    results.append(duel(track, ["broken.json", "records.json"], broken, whole, 0.75))
    return {"options": table(DUEL, results, labels=2)}


def repository(track: Track) -> Tables:
    records = partial(content, "records.json")
    duels = [
        (
            ["tree.txt"],
            Entrant("`validate --deny duplicate-keys`", "jsaw validate --deny duplicate-keys tree"),
            Entrant("check-json", "xargs check-json < tree.txt"),
            10,
        ),
        (
            ["tree.txt", "schema.json"],
            Entrant("`validate --schema`", "jsaw validate --schema schema.json tree"),
            Entrant(
                "check-jsonschema", "xargs check-jsonschema -q --schemafile schema.json < tree.txt"
            ),
            20,
        ),
        (
            ["records.json"],
            Entrant("`pretty -S`", "jsaw pretty -S records.json", records),
            Entrant("`jq -S`", "jq -S . records.json", records),
            10,
        ),
    ]
    rows = [duel(track, *entry) for entry in duels if entry[2].is_installed()]
    return {"repository": table(DUEL, rows, labels=2)}


def hostile(track: Track) -> Tables:
    kinds = [
        ("braces", "`{`, a million times", 10**6),
        ("keys", '`{"a":`, a million times', 10**6),
        ("objects", "`{} `, a million times", 10**6),
        ("string", "one string of 100 MB", 10**8),
    ]
    command = "jsaw extract --skip-prefix --on-error skip /ts"
    rows = []
    for kind, title, count in kinds:
        names = [f"{kind}-{count // 4}.hostile", f"{kind}-{count}.hostile"]
        entrants = [Entrant(name, f"{command} {name}", lambda _: [1]) for name in names[::-1]]
        times = track.race(names, entrants)
        short, long = (times[name] for name in names)
        rows.append([title, ms(short), ms(long), ratio(long / short)])
    return {"hostile": table(["The bad line", "A quarter of it", "All of it", "Growth"], rows)}


def memory(track: Track) -> Tables:
    if not shutil.which("time"):
        return {"memory": "Not measured: GNU time was not installed.\n"}
    for name in ("records.json", "log.ndjson", "log.ndjson.gz"):
        track.inputs.path(name)
    commands = [
        *(f"jsaw {job} records.json" for job in ("validate", "minify", "pretty")),
        "cat records.json | jsaw pretty",
        f"{EXTRACT} log.ndjson",
        f"{EXTRACT} log.ndjson.gz",
        "jsaw validate --deny i-json records.json",
        "jsaw pretty --sort-keys records.json",
        "jsaw minify --canonical records.json",
        "simdjson_peer validate records.json",
        "jq empty records.json",
    ]
    rows = [
        [f"`{command.replace(POINTERS, 'POINTERS')}`", f"{track.peak_bytes(command) / 1e6:,.0f} MB"]
        for command in commands
        if shutil.which(command.split()[0])
    ]
    return {"memory": table(["Command", "Peak resident"], rows)}


def startup(track: Track) -> Tables:
    commands = ["jsaw validate small.json", "jq empty small.json", "qj empty small.json", "true"]
    entrants = [Entrant(f"`{command}`", command) for command in commands]
    times = track.race(["small.json"], entrants, runs=50)
    return {"startup": table(["Command", "Time"], [[name, ms(t)] for name, t in times.items()])}


def kernels(track: Track) -> Tables:
    jobs = ["validate", "minify", "pretty", "extract"]
    command = ["jsaw", "bench", "--json", *(f"--job={job}" for job in jobs)]
    best: dict[str, dict[str, float]] = {}
    for _ in range(2):
        printed = subprocess.check_output([*command, str(track.inputs.path("sample.json"))])
        for result in map(json.loads, printed.splitlines()):
            row = best.setdefault(result["engine"], dict.fromkeys(jobs, 0.0))
            speed = result["bytes"] / result["best_seconds"] / 1e9
            row[result["job"]] = max(row[result["job"]], speed)
    best.pop("auto", None)
    rows = [[engine, *(f"{row[job]:.2f}" for job in jobs)] for engine, row in best.items()]
    return {"kernels": table(["Engine", *jobs], rows)}


SECTIONS: dict[str, Callable[[Track], Tables]] = {
    section.__name__: section
    for section in (headline, shapes, options, repository, hostile, memory, startup, kernels)
}
