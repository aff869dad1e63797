"""Runs the output of `recount explain --sql` in DuckDB and compares it with recount's own figure.

python tests/reference/sql_check.py target/debug/recount [--seed N] [--metrics N] [--cells N]
"""

import argparse
import contextlib
import csv
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import duckdb

import sql_expressions
from sql_expressions import Row

FIXED_ADDRESSES = [
    *("r/joined", "r/joined?model=m%3D2&arm=a", "r/joined?model=m1&vs.model=m%3D2", "r/built_in"),
    *("r/rolled", "r/rolled?id=1&id=2", "r/exploded", "r/indexed", "r/scalar", "r/marks"),
    *("r/blanks", "r/stored", "r/composed", "r/count?mixed=1.0", "r/count?word=", "pooled"),
    *("r/heavy?arm=a&vs.arm=b&as=ratio", "r/heavy?vs=other&as=change", "r/agreement"),
    *("r/agreement?arm=a&vs.arm=b", "r/averaged", "r/averaged?arm=a&vs.arm=b", "r/ranked"),
    *("r/paired", "r/deep", "r/unpivoted", "r/by_line", "r/spaced", "r/levels", "r/dated"),
    *("r/partitioned", "r/units"),
    "newest/count",
]
POOLED = """
figures.pooled = { run = ["r", "other"], metric = "joined" }
series.newest = { runs = ["r", "other"], latest = ["id", "word"] }
"""


def write_lines(path: Path, rows: list[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_sheet(path: Path, rows: list[Row]) -> None:
    flat = [row | {"inner.v": row["v"], "inner": None, "list": "a1"} for row in rows]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(flat[0]))
        writer.writeheader()
        writer.writerows(flat)


def write_files(folder: Path, draw: random.Random) -> None:
    """A file for each table of sql_tables.toml."""
    write_lines(folder / "rows.jsonl", sql_expressions.rows(draw, 60))
    write_sheet(folder / "sheet.csv", sql_expressions.rows(draw, 60))
    for name in ("m1/a", "m1/b[0]", "m=2/a"):
        write_lines(folder / f"parts/{name}.jsonl", sql_expressions.rows(draw, 20))
    (folder / "gold.csv").write_text("id,answer,weight\n0,1,5\n1.0,7,6\n2,a,7\n3,1,8\n1,9,9\n,,\n")
    (folder / "list.json").write_text(json.dumps(sql_expressions.rows(draw, 9), indent=1))
    tries = {"x" * n: {"base": n, "tries": sql_expressions.rows(draw, n % 4)} for n in range(1, 7)}
    (folder / "nested.json").write_text(json.dumps({"results": {"by_name": tries}}, indent=1))
    (folder / "scores.json").write_text('{"a": 1.5, "bb": "2", "ccc": null}')
    european = "Titel;\n\nOrt;Größe (m²)\nA;1.234,5\nB;-0,25\n;\nC; 7\nSumme;1.241,25\n"
    (folder / "european.csv").write_bytes(european.encode("cp1252"))
    (folder / "single.csv").write_text("x\n1\n\n5\n\n\n")
    lists: Row = {"a": [[1, 2], [], [3]], "b": [[4, 5], [], [6]], "c": [1, 2], "d": [7, 9]}
    write_lines(folder / "lists.jsonl", [lists, lists | {"c": [5, 3]}])
    (folder / "wide.csv").write_text("ID,a,b\n1,2,3\n,,\n2,5,\n3,7,11\n")
    (folder / "lines.csv").write_text("y\n3\n4\n9\n")
    (folder / "from_r.csv").write_text('"a" "b c"\n"x 1"  0.5 2\n"y" 1.5\t4\n')
    (folder / "levels.csv").write_text(",acc,acc\n,mean,std\nmodel,,\na,0.5,0.1\nbb,0.7,0.2\n")
    (folder / "dates.csv").write_text("d,t\n1/2/2026,1.5 s\n12/31/2025,20 ms\nNA,3 min\n")
    columns = "{'v': i / 8} AS s, i % 3 = 0 AS ok"
    duckdb.execute(f"COPY (SELECT {columns} FROM range(20) t(i)) TO '{folder}/columnar.parquet'")
    by_size = f"'{folder}/hive' (FORMAT parquet, PARTITION_BY size, COMPRESSION brotli)"
    duckdb.execute(f"COPY (SELECT i, i % 3 AS size FROM range(20) t(i)) TO {by_size}")


def recount(program: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [str(program), *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def publish(program: Path, draw: random.Random) -> None:
    Path("methodology").mkdir()
    shutil.copy(Path(__file__).with_name("sql_tables.toml"), "methodology/v1.toml")
    Path("recount.toml").write_text(POOLED)
    for name in ("r", "other"):
        write_files(Path("results", name), draw)
        done = recount(program, "publish", f"results/{name}", "--name", name, "--meta", "team=x'y")
        if done.returncode:
            sys.exit(done.stderr)


def is_close(ours: float | None, theirs: float | None) -> bool:
    if ours is None or theirs is None:
        return ours == theirs
    return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)


def compare(program: Path, address: str) -> str:
    """`agrees`, `refused` if recount has no such figure, or else what went wrong."""
    explained = recount(program, "explain", address, "--format", "json")
    if explained.returncode not in (0, 1, 2):
        return explained.stderr
    if not explained.stdout or "figure" not in json.loads(explained.stdout):
        return "refused"
    figure, arms = json.loads(explained.stdout)["figure"], json.loads(explained.stdout)["derivation"]["arms"]
    script = recount(program, "explain", address, "--sql")
    if not script.stdout:
        return script.stderr
    try:
        result = duckdb.connect().execute(script.stdout)
        rows = result.fetchall()
    except duckdb.Error as error:
        return "too wide" if "no exact arithmetic" in str(error) else str(error)
    if [column[0] for column in result.description] == ["arm", "value", "n"]:
        expected = sorted((arm["name"] or "figure", arm["value"], arm["funnel"][-1]["rows"]) for arm in arms)
        pairs = zip(sorted(rows), expected, strict=True)
        is_same = all(a[0] == b[0] and is_close(a[1], b[1]) and a[2] == b[2] for a, b in pairs)
        return "agrees" if is_same else f"DuckDB gives {rows}; recount gives {expected}"
    gives_inputs = result.description[0][0] != "value"
    value, n = (figure["value"], len(rows)) if gives_inputs else rows[0]
    if is_close(value, figure["value"]) and n == figure["n"]:
        return "agrees"
    return f"DuckDB gives {value}, n = {n}; recount gives {figure['value']}, n = {figure['n']}"


def check(program: Path, seed: int, metrics: int) -> bool:
    draw = random.Random(seed)
    publish(program, draw)
    outcomes = {address: compare(program, address) for address in FIXED_ADDRESSES}
    faults = {address: outcome for address, outcome in outcomes.items() if outcome != "agrees"}
    tally: Counter[str] = Counter()
    for _ in range(metrics):
        settings = {
            "value": sql_expressions.metric(draw),
            "table": draw.choice(["rows", "sheet", "both"]),
            "missing": draw.choice(["exclude", "zero"]),
        }
        averaging: list[dict[str, str]] = [{}, {}, {"per": "id"}, {"strata": "arm"}, {"per": "arm", "strata": "id"}]
        settings |= draw.choice(averaging)
        rule = ", ".join(f"{key} = {json.dumps(text)}" for key, text in settings.items())
        Path("recount.toml").write_text(f"[metrics]\ngenerated = {{ {rule} }}\n")
        outcome = compare(program, "r/generated")
        if outcome in ("agrees", "refused", "too wide"):
            tally[outcome] += 1
        else:
            faults[rule] = outcome
    for subject, fault in faults.items():
        print(f"{subject}\n    {fault}", file=sys.stderr)
    print(f"{len(outcomes)} fixed figures; generated: {dict(tally)}; {len(faults)} faults")
    return not faults and tally["agrees"] >= metrics / 2


def check_example(program: Path, name: str, most: int) -> bool:
    """Compares the figures on an example's site: at most this many of each column of each view."""
    recount(program, "init", "--example", name)
    recount(program, "build")
    columns: dict[str, list[str]] = {}
    for figure in json.loads(Path("site/public/figures.json").read_text())["figures"]:
        columns.setdefault(figure["address"].partition("?")[0], []).append(figure["address"])
    outcomes = {address: compare(program, address) for alike in columns.values() for address in alike[-most:]}
    faults = {address: outcome for address, outcome in outcomes.items() if outcome != "agrees"}
    for address, fault in faults.items():
        print(f"{address}\n    {fault}", file=sys.stderr)
    print(f"{name}: {len(outcomes)} figures; {len(faults)} faults")
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--metrics", type=int, default=150)
    parser.add_argument("--cells", type=int, default=1, help="how many to try of each column of the examples")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        agreed = check(program, arguments.seed, arguments.metrics)
    for name in ("grounding", "guardrails", "judges", "localization", "paper"):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            agreed &= check_example(program, name, arguments.cells)
    sys.exit(0 if agreed else 1)


if __name__ == "__main__":
    main()
