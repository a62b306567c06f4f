import os
import subprocess
import sys
from contextvars import copy_context
from functools import partial
from queue import Queue

import pytest

import chimap
from chimap.errors import ChimapError, check_choice, collect_warnings, warn
from chimap.workers import Task, may_start, workers


def in_a_command(work):
    def started():
        may_start.set(True)
        with workers(2):
            return work()

    return copy_context().run(started)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_worker_hands_back_its_result_its_warnings_and_its_error():
    def work():
        with collect_warnings() as said:
            Task(partial(warn, "Look at this.")).result()
        with pytest.raises(ChimapError, match="colour must be one of 'red'"):
            Task(partial(check_choice, "colour", "blue", ["red"])).result()
        return Task(os.getpid).result(), said

    process, said = in_a_command(work)
    assert process != os.getpid() and said == ["Look at this."]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_task_leads_to_further_ones_only_if_it_succeeds():
    def work():
        further = Queue()
        failing, passing = Task(partial(int, "x")), Task(partial(int, "-3"))
        failing.then(further.put)
        passing.then(lambda number: further.put(Task(os.getpid)))
        with pytest.raises(ValueError, match="invalid literal"):
            failing.result()
        return further.get(timeout=60).result(), further

    process, further = in_a_command(work)
    assert process != os.getpid() and further.empty()


def test_without_workers_there_is_no_wait_to_fill_and_the_sequel_follows_the_result():
    task, seen = Task(partial(int, "3")), []
    task.then(seen.append)
    task.meanwhile([partial(seen.append, "chore")])
    assert not seen
    assert task.result() == task.result() == 3 and seen == [3]


def test_a_worker_begins_to_read_before_scipy_is_loaded():
    code = "import sys, chimap.analysis.request; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_no_worker_starts_in_a_users_program():
    with workers(2):
        assert Task(os.getpid).result() == os.getpid()


@pytest.mark.parametrize("start", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def test_the_command_writes_the_same_bytes_as_python(start, passengers, tmp_path):
    passengers.iloc[:400].to_csv(data := tmp_path / "trips.csv", index=False)
    script = f"import multiprocessing as m, chimap.cli; m.set_start_method({start!r}); chimap.cli.main()"
    options = ["--report-language", "fr", "--permutations", "99", "--replicates", "20"]
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    command = [sys.executable, "-c", script, "analyze", data, "-o", tmp_path / "command", *options]
    subprocess.run(command, check=True, capture_output=True, env=environment)
    chimap.analyze(data, output=tmp_path / "python", report_language="fr", permutations=99, replicates=20)
    written = [(tmp_path / folder / ".checksums").read_text() for folder in ("command", "python")]
    assert written[0] == written[1] and ".png" in written[0]
