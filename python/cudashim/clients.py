"""What each client needs beyond finding the libraries: a way round the parts that nvcc built."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from pathlib import Path
from types import ModuleType

from . import hooks, toolkit

_NOT_SUPPORTED = 801
_kept_alive: list[object] = []


def _installed(pattern: str) -> dict[str, tuple[int, ...]]:
    """The first two numbers of the version of each distribution whose name matches."""
    from importlib import metadata  # slow to import, and most programs never get here

    return {
        each.name: tuple(int(number) for number in re.findall(r"\d+", each.version)[:2])
        for each in metadata.distributions()
        if re.fullmatch(pattern, each.name or "")
    }


def _refuse(name: str, version: tuple[int, ...], why: str, instead: str) -> ImportError:
    return ImportError(
        f"{name} {'.'.join(map(str, version))} cannot run on cudashim: {why}. "
        f"Use `pip uninstall {name}` and `pip install '{instead}'`"
    )


def _before_bindings() -> None:
    for name, version in _installed("cuda[-_]bindings").items():
        if version != (12, 9):
            raise _refuse(name, version, "it is for another CUDA", "cuda-bindings==12.9.*")
    toolkit.runtime()


def _refusal(name: str) -> object:
    def refuse() -> int:
        print(f"cudashim: {name} is not supported", file=sys.stderr)
        return _NOT_SUPPORTED

    return ctypes.CFUNCTYPE(ctypes.c_int)(refuse)


def _after_cyruntime(module: ModuleType) -> None:
    """NVIDIA's runtime is linked into this module, and others reach it through these capsules."""
    set_pointer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p)(
        ("PyCapsule_SetPointer", ctypes.pythonapi)
    )
    renamed = {"getLocalRuntimeVersion": "cudaRuntimeGetVersion"}
    for name, capsule in module.__pyx_capi__.items():
        if not name.startswith("make_"):
            function = getattr(toolkit.runtime(), renamed.get(name, name), None) or _refusal(name)
            _kept_alive.append(function)
            set_pointer(capsule, function)


def _before_cupy() -> None:
    for name, version in _installed(r"cupy([-_]cuda\w+)?").items():
        if version < (14, 3) or name.endswith("13x"):
            why = "it has NVIDIA's runtime built in" if version < (14, 3) else "it is for CUDA 13"
            raise _refuse(name, version, why, "cupy-cuda12x>=14.3")
    os.environ.setdefault("CUPY_CACHE_DIR", str(toolkit.cache_folder() / "cupy"))


def _after_cupy(module: ModuleType) -> None:
    from .cupy_parts import reduce

    reduce.install(module.cuda.cub)
    # The other defaults compile each reduction from CUB's headers, which takes five times as long,
    # and plan FFTs through nvmath, which needs NVIDIA's driver.
    if "CUPY_ACCELERATORS" not in os.environ:
        module._core.set_routine_accelerators(["cub"])
        module._core.set_reduction_accelerators([])


def _before_generators() -> None:
    from .cupy_parts import generators

    generators.load()


def _after_numba_nvvm(module: ModuleType) -> None:
    """Numba prefers the libdevice of NVIDIA's packages, which is written for their back end."""
    module.LibDevice._cache_ = (toolkit.TOOLKIT / "nvvm/libdevice/libdevice.10.bc").read_bytes()


BEFORE: hooks.Before = {
    "cuda.bindings": _before_bindings,
    "cuda.pathfinder": toolkit.runtime,
    "cupy": _before_cupy,
    "cupy.random._generator_api": _before_generators,
    "pycuda": toolkit.runtime,
}
AFTER: hooks.After = {
    "cuda.bindings.cyruntime": _after_cyruntime,
    "cupy": _after_cupy,
    "numba.cuda.cudadrv.nvvm": _after_numba_nvvm,
}
REPLACED = {"cupy.cuda.thrust": str(Path(__file__).parent / "cupy_parts/thrust.py")}
