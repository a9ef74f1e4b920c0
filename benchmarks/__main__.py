"""python -m benchmarks [PART ...]: prints the tables of docs/performance.md."""

import argparse
import compileall
import os
import sys
import sysconfig
from collections.abc import Callable

from autograder.model.course import BUNDLED
from benchmarks import algorithms, book, commands, grading, marking, notebooks, record
from benchmarks.timing import Rows

PARTS = [
    "algorithms",
    "memory",
    "commands",
    "notebooks",
    "book",
    "marking",
    "scale",
    "record",
    "copying",
    "grading",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--students", type=int, default=100, help="the class size for grading")
    parser.add_argument("--lessons", nargs="+", help="for grading: lessons' names, plain or table")
    parser.add_argument("--no-stock", action="store_true", help="for grading: time bayeslab only")
    parser.add_argument("--cores", type=int, help="use only this many (Linux)")
    parser.add_argument("--mnist", help="a folder with MNIST's four files; else it is downloaded")
    parser.add_argument("--site", help="for book: a folder with the book; else it is built")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    if options.cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    # So that neither side pays for compiling its libraries.
    ours = [BUNDLED / package for package in ("autograder", "course", "solutions_pkg")]
    for folder in [sysconfig.get_path("purelib"), *map(str, ours)]:
        compileall.compile_dir(folder, quiet=2)

    tables: dict[str, Callable[[], Rows]] = {
        "algorithms": lambda: algorithms.table(options.mnist),
        "memory": algorithms.memory,
        "commands": commands.table,
        "notebooks": notebooks.table,
        "book": lambda: book.table(options.site),
        "marking": marking.table,
        "record": record.table,
        "copying": record.copying_table,
        "scale": grading.scale_table,
        "grading": lambda: grading.table(options.lessons, options.students, not options.no_stock),
    }
    for part in options.parts or PARTS:
        print(f"\n## {part}\n")
        for number, row in enumerate(tables[part]()):
            print("| " + " | ".join(row) + " |", flush=True)
            if number == 0:
                print("|---" * len(row) + "|")


main()
