"""Writes expected.json: CmdStan's log density and gradient for each case. Usage: oracle.py CMDSTAN_DIR"""
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

here, work = Path(__file__).resolve().parent, Path(tempfile.mkdtemp())
cases = (here / "cases.txt").read_text().splitlines()
body = "\n".join(f"if (which == {i}) {{ {case} }}" for i, case in enumerate(cases))
(work / "all.stan").write_text((here / "frame.stan").read_text().replace("// CASE", body))
subprocess.run(["make", "-C", sys.argv[1], "O=0", work / "all"], check=True)
points = [[round(1.3 * math.sin(phase + 2.1 * i), 3) for i in range(52)] for phase in (0.5, 4.5)]


def log_prob(which, point):
    (work / "data.json").write_text(json.dumps({"which": which}))
    (work / "point.json").write_text(json.dumps({"params_r": point}))
    command = "./all log_prob unconstrained_params=point.json data file=data.json output file=out.csv sig_figs=18"
    if subprocess.run(command.split(), cwd=work, capture_output=True).returncode:
        return None
    row = [float(x) for x in (work / "out.csv").read_text().splitlines()[-1].split(",")]
    return row if math.isfinite(row[0]) else None


# Each case keeps only the numbers that differ from those of the empty case. Null stands for a rejection.
bases = [log_prob(-1, point) for point in points]
rows = []
for which, case in enumerate(cases):
    results = [log_prob(which, point) for point in points]
    changes = [r and {i: float(f"{x:.13g}") for i, x in enumerate(r) if abs(x - base[i]) > 1e-13} for r, base in zip(results, bases)]
    rows.append(json.dumps(case) + ": " + json.dumps(changes, separators=",:"))
head = f'{{"points": {json.dumps(points)},\n"empty": {json.dumps(bases)},\n"cases": {{\n'
(here / "expected.json").write_text(head + ",\n".join(rows) + "\n}}\n")
