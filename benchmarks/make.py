"""`python -m benchmarks.make KIND SIZE FOLDER` writes one project."""

import sys
from pathlib import Path

from benchmarks import projects, repositories

kind, size, folder = sys.argv[1:]
makers = {make.__name__: make for make in (*projects.MAKERS, *repositories.MAKERS)}
makers[kind](Path(folder), int(size))
