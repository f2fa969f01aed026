"""cupy.random.Generator. Its kernels' source is in CuPy's package, so they are built again."""

import ctypes
import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import cupy

from .. import toolkit


def load() -> None:
    """CuPy's module calls its launchers through the loader, which now finds these first."""
    source = Path(cupy.__file__).parent / "random/cupy_distributions.cu"
    digest = hashlib.sha256(source.read_bytes() + source.with_suffix(".cuh").read_bytes())
    library = toolkit.cache_folder() / f"generators-{digest.hexdigest()[:16]}.so"
    if not library.exists():
        print("cudashim: building CuPy's random generators, once", file=sys.stderr)
        library.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            made = Path(scratch, library.name)
            compiler = toolkit.TREE / "bin/cudashim-cc"
            options = ["-shared", "-Xcompiler=-fPIC", "-w", "-O1", "-arch=sm_70"]
            subprocess.run([compiler, *options, source, "-o", made], check=True)
            os.replace(made, library)
    ctypes.CDLL(str(library), mode=ctypes.RTLD_GLOBAL)
