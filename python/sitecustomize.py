"""`cudashim exec` puts this folder on PYTHONPATH, so that a program needs no change."""

import importlib.machinery
import importlib.util
import os
import sys

if sys.version_info >= (3, 9):  # noqa: UP036 - a build may run any Python
    import cudashim  # noqa: F401

# This file hides the environment's own.
_here = os.path.dirname(os.path.abspath(__file__))
_others = [folder for folder in sys.path if os.path.abspath(folder) != _here]
_hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", _others)
if _hidden and _hidden.loader:
    _hidden.loader.exec_module(importlib.util.module_from_spec(_hidden))
