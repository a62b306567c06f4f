"""Halve and double the named thresholds of detection, and list those that no test notices.

python .ci/thresholds.py [how many to draw] [seed]
"""

import ast
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def thresholds() -> list[tuple[Path, str, ast.Constant]]:
    """Each module-level number, with its file and its name."""
    return [
        (path.relative_to(ROOT / "src"), ast.unparse(node.targets[0]), node.value)
        for path in sorted((ROOT / "src/chimap/survey/detect").glob("*.py"))
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        if type(node.value.value) in (int, float)
    ]


def is_noticed(path: Path, number: ast.Constant, factor: float) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "src/chimap", Path(folder, "chimap"))
        lines = Path(folder, path).read_text("utf-8").splitlines()
        line, value = lines[number.lineno - 1], type(number.value)(number.value * factor)
        lines[number.lineno - 1] = f"{line[: number.col_offset]}{value}{line[number.end_col_offset :]}"
        Path(folder, path).write_text("\n".join(lines), "utf-8")
        tests = sorted((ROOT / "tests/survey").glob("test_*.py"), key=lambda test: "threshold" not in test.name)
        command = [sys.executable, "-m", "pytest", "-xq", *tests]
        done = subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": folder}, capture_output=True)
        return done.returncode == 1


if __name__ == "__main__":
    found = thresholds()
    count, seed = (int(word) for word in [*sys.argv[1:], *[len(found), 0][len(sys.argv) - 1 :]])
    drawn, held = random.Random(seed).sample(found, count), 0
    for path, name, number in drawn:
        missed = [word for word, factor in (("halved", 0.5), ("doubled", 2)) if not is_noticed(path, number, factor)]
        held += not missed
        if missed:
            print(f"{path}: no test notices {name} {' or '.join(missed)}")
    print(f"{held} of {count} thresholds, out of {len(found)}, break a test both when halved and when doubled")
