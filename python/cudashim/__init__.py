"""Runs CuPy, Numba and PyCUDA on any OpenCL device. Import this before any of them.

Nothing is loaded until one of them is imported.
"""

import sys

from . import clients, hooks, toolkit

for _name in ("cuda.bindings.cyruntime", "cuda.bindings.driver", "cupy", "pycuda._driver"):
    if _name in sys.modules:
        raise ImportError(
            f"{_name} was imported before cudashim, and is bound to NVIDIA's libraries. "
            "Restart Python, and import cudashim first"
        )

toolkit.set_environment()
hooks.install(clients.BEFORE, clients.AFTER, clients.REPLACED)
