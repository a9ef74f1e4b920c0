"""Python runs this as it starts, when a confined notebook has started it."""

import importlib
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

for name in os.environ.get("BAYESLAB_STAND_INS", "").split():
    importlib.import_module(name).install()

# The installation may have a file of this name too, which this one has hidden.
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
if (hidden := PathFinder.find_spec("sitecustomize")) and hidden.loader:
    hidden.loader.exec_module(module_from_spec(hidden))
