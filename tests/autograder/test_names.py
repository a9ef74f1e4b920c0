import gc
import time
from concurrent.futures import ThreadPoolExecutor

from course.repair.names import defined_names, global_names


def test_what_a_cell_sets_and_reads():
    cell = "import a.b\nc = [d for d in e]\ndef f(g):\n    h = g + i\n"
    assert defined_names("%time 1\n" + cell) == {"a", "c", "f"}
    assert {"e", "i"} <= global_names(cell) and not {"g", "h"} & global_names(cell)
    assert defined_names("def broken(:") == {"broken"}


def test_threads_may_parse_at_once_while_garbage_is_collected():
    def at_depth(depth):
        if depth % 8:
            return at_depth(depth - 1)
        return defined_names(f"x = {time.time_ns()}\n" + "x = [1, (2, 3)]\n" * 300)

    def let_another_thread_run(phase, info):
        time.sleep(1e-4)

    gc.callbacks.append(let_another_thread_run)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(at_depth, range(32))) == [{"x"}] * 32
    finally:
        gc.callbacks.remove(let_another_thread_run)
