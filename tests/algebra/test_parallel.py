import pytest

from chimap.algebra import parallel
from chimap.algebra.parallel import thread_map


@pytest.fixture(autouse=True)
def many_cores(monkeypatch):
    monkeypatch.setattr(parallel, "thread_count", lambda: 64)


def test_maps_within_maps_keep_their_order_and_do_not_wait_for_each_other():
    table = thread_map(lambda row: thread_map(lambda column: 100 * row + column, range(100)), range(100))
    assert [cell for row in table for cell in row] == list(range(10_000))


@pytest.mark.parametrize("place", [0, 50, 99])
def test_an_error_in_any_thread_reaches_the_caller(place):
    with pytest.raises(ZeroDivisionError):
        thread_map(lambda number: 1 / (number - place), range(100))
