"""Finding the installed cudashim, and loading its libraries under NVIDIA's names."""

from __future__ import annotations

import ctypes
import functools
import os
import shutil
from pathlib import Path


def _find_tree() -> Path:
    """The one that this package lies in, or else the one that the user names."""
    program = shutil.which("cudashim")
    candidates = [
        Path(__file__).joinpath("../../../../.."),
        os.environ.get("CUDASHIM_HOME"),
        program and Path(program).resolve().parent.parent,
    ]
    for candidate in filter(None, candidates):
        tree = Path(candidate).resolve()
        if (tree / "lib/cudashim/toolkit/compat").is_dir():
            return tree
    raise ImportError(
        "cudashim's libraries were not found. Install cudashim, and put its bin folder on the PATH "
        "or set CUDASHIM_HOME to its prefix"
    )


TREE = _find_tree()
TOOLKIT = TREE / "lib/cudashim/toolkit"


def set_environment() -> None:
    """Clients find headers and nvcc by these."""
    os.environ["CUDA_HOME"] = os.environ["CUDA_PATH"] = str(TOOLKIT)
    programs, path = str(TOOLKIT / "bin"), os.environ.get("PATH", os.defpath)
    if path.split(os.pathsep)[0] != programs:
        os.environ["PATH"] = programs + os.pathsep + path


@functools.cache
def runtime() -> ctypes.CDLL:
    """Once a library is loaded, whoever asks for its name gets it, and not NVIDIA's."""
    for library in (TOOLKIT / "lib64").glob("*.so.*"):
        ctypes.CDLL(str(library))
    return ctypes.CDLL(str(TOOLKIT / "lib64/libcudart.so.12"))


def cache_folder() -> Path:
    """What is built with one version of cudashim must meet neither another nor NVIDIA's driver."""
    version = ctypes.CFUNCTYPE(ctypes.c_char_p)(("cudashimGetVersion", runtime()))().decode()
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base, "cudashim-python", version)


@functools.cache
def is_cpu(device: int) -> bool:
    name, value, index = ctypes.c_char_p(), ctypes.c_char_p(), 0
    describe = runtime().cudashimDeviceDescribe
    while not describe(device, index, ctypes.byref(name), ctypes.byref(value)) and name.value:
        if name.value == b"type":
            return value.value == b"cpu"
        index += 1
    return False
