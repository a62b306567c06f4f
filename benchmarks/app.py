"""In `chimap open`, from a click to the redrawn map. Needs the `dev` extra, and chromium.

    python benchmarks/app.py FILE    the plan's first map of a survey, against `chimap analyze` for that one map
    python benchmarks/app.py         an MCA of 10 questions on a million synthetic respondents

Each click makes a question or an item supplementary, or active again. The time is the browser's, up to the paint.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from synthetic_surveys import answers

from chimap.analysis.study.model import Recipe, Study
from chimap.analysis.workspace import Workspace
from chimap.app.history import save

CLICKS, CHIMAP = 4, [sys.executable, "-m", "chimap"]
CLICK = """(use) => new Promise((done) => {
  const [old, start] = [document.querySelector(".map-stage"), performance.now()];
  const rows = [...document.querySelectorAll(".use")];
  const row = (window.row ??= rows.findLast((row) => row.querySelector("[value=active]:checked")).dataset.fixed);
  const control = rows.find((each) => each.dataset.fixed === row).querySelector(`[value=${use}]`);
  new MutationObserver((_, observer) => {
    if (old.isConnected || !document.querySelector(".map-stage")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(document.body, { childList: true, subtree: true });
  control.click();
})"""


def seconds_a_click(study: Path) -> list[float]:
    server = subprocess.Popen([*CHIMAP, "open", study, "--no-browser"], stdout=subprocess.PIPE, text=True)
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"{server.stdout.readline().strip()}#maps")
            times = []
            for click in range(CLICKS):
                page.wait_for_selector("#point", state="attached", timeout=120_000)
                times.append(page.evaluate(CLICK, ("supplementary", "active")[click % 2]) / 1000)
            return times
    finally:
        server.kill()


def main(file: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, data = Path(folder, "study.toml"), Path(file or f"{folder}/synthetic.parquet").resolve()
        if file:
            recipe = Workspace(data).analyze(Study(permutations=0, replicates=0))[0].analyses[0].replace(optional=False)
        else:
            (frame := answers(1_000_000, 10)).to_parquet(data)
            recipe = Recipe(method="mca", title="Synthetic", questions=tuple(frame))
        save(Study(files=(str(data),), analyses=(recipe,)), path)
        times = seconds_a_click(path)
        print(f"A click: {median(times):.2f} s, from {min(times):.2f} to {max(times):.2f}.")
        if file:
            start = time.perf_counter()
            subprocess.run([*CHIMAP, "analyze", path, "-o", f"{folder}/report"], check=True, capture_output=True)
            whole = time.perf_counter() - start
            print(f"chimap analyze: {whole:.1f} s, which is {whole / median(times):.0f} times as long.")


if __name__ == "__main__":
    main(*sys.argv[1:])
