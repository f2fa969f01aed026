"""The reductions and scans of cupy.cuda.cub. That module still decides when they apply."""

from __future__ import annotations

import math
from types import ModuleType
from typing import Any

import cupy
import numpy
from cupy._core._scalar import get_typename

from . import Array, compiled, on_cpu

# By the values of cupy_cub_op.
_OPERATIONS = (
    "Sum",
    "Least",
    "Greatest",
    "FirstLeast",
    "FirstGreatest",
    "Sum",
    "Product",
    "Product",
)
_WARPS = 8
_PARTIAL_BYTES = 32


class _Kernels:
    def __init__(self, dtype: Any, operation: str) -> None:
        narrow = dtype.name in ("float16", "bfloat16")
        header = dtype.name if narrow else "complex" if dtype.kind == "c" else "carray"
        module = compiled(
            "reduce.cu",
            HEADER=f"<cupy/{header}.cuh>",
            ELEMENT=get_typename(dtype),
            WIDE="float" if narrow else "ELEMENT",
            OPERATION=operation,
            IS_SCAN=int(operation in ("Sum", "Product")),
            WARPS=_WARPS,
        )
        self.function = cupy.memoize()(module.get_function)
        # Enough warps to fill the device, and no more: a scan's warps each read all the earlier.
        processors = cupy.cuda.Device().attributes["MultiProcessorCount"]
        self.warps = processors * (64 if on_cpu() else 32)

    def launch(self, name: str, warps: int, *arguments: object) -> None:
        self.function(name)((-(-warps // _WARPS),), (32 * _WARPS,), arguments)

    def split(self, x: Array, rows: int, length: int) -> tuple[Any, int, int]:
        """Reduces the parts of each row, if there are several. Gives their count and length too."""
        share = max(-(-length * rows // self.warps // 1024), 1) * 1024
        parts = -(-length // share)
        if parts <= 1:
            return 0, 1, length
        partials = cupy.cuda.alloc(rows * parts * _PARTIAL_BYTES)
        self.launch("reduce_parts", rows * parts, x, partials, rows, length, parts, share)
        return partials, parts, share

    def reduce(self, x: Array, y: Array, length: int) -> None:
        partials, parts, _ = self.split(x, y.size, length)
        if parts > 1:
            self.launch("join_parts", y.size * _WARPS, partials, y, parts)
        else:
            self.launch("reduce_rows", y.size, x, y, y.size, length)


@cupy.memoize(for_each_device=True)  # type: ignore[untyped-decorator]
def _kernels(dtype: Any, operation: str) -> _Kernels:
    return _Kernels(dtype, operation)


def _reduce(
    x: Array,
    op: int,
    reduce_axis: tuple[int, ...],
    out_axis: tuple[int, ...],
    out: Array | None = None,
    keepdims: bool = False,
    contiguous_size: int = 0,
) -> Array:
    """The axes to reduce are those that lie together in memory."""
    operation = _OPERATIONS[op]
    shape = tuple(
        size if axis in out_axis else 1
        for axis, size in enumerate(x.shape)
        if keepdims or axis in out_axis
    )
    length = math.prod(x.shape[axis] for axis in reduce_axis)
    if out is not None and out.shape != shape:
        raise ValueError("output parameter for reduction operation has the wrong shape")
    if not length and operation not in ("Sum", "Product"):
        raise ValueError("zero-size array to reduction operation which has no identity")
    finds_index = operation.startswith("First")
    if finds_index:
        x = cupy.ascontiguousarray(x)
    y = cupy.ndarray(
        shape, numpy.int64 if finds_index else x.dtype, order="C" if x.flags.c_contiguous else "F"
    )
    if not length:
        y.fill(operation == "Product")
    elif y.size:
        _kernels(x.dtype, operation).reduce(x, y, length)
    if out is None:
        return y
    cupy._core.elementwise_copy(y, out)
    return out


def _scan(x: Array, op: int) -> Array:
    if x.size:
        x = cupy.ascontiguousarray(x)
        kernels = _kernels(x.dtype, _OPERATIONS[op])
        partials, parts, share = kernels.split(x, 1, x.size)
        kernels.launch("scan", parts, x, partials, x.size, share)
    return x


def install(cub: ModuleType) -> None:
    vars(cub).update(
        device_reduce=_reduce,
        device_segmented_reduce=_reduce,
        device_scan=_scan,
        # CuPy then counts with a kernel of its own.
        device_histogram=lambda x, y, bins: None,
    )
