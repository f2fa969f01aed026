"""Stand-ins for the parts of CuPy whose kernels nvcc built."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import cupy

from .. import toolkit

Array = Any


def on_cpu() -> bool:
    return toolkit.is_cpu(cupy.cuda.get_device_id())


def compiled(file: str, **macros: object) -> Any:
    options = [f"-D{name}={value}" for name, value in macros.items()]
    code = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return cupy.RawModule(code=code, options=("--std=c++17", *options))
