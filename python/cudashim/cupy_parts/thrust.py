"""Is imported as cupy.cuda.thrust: stable sorts of device memory, with NaNs last.

All of them are radix sorts. Several keys, complex numbers and the rows of a matrix each take one
sort for every key, the least significant first.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import cupy
import numpy

from cudashim.cupy_parts import Array, compiled, on_cpu

available = True
_INFINITY = {"float16": 0x7C00, "bfloat16": 0x7F80, "float32": 0xFF << 23, "float64": 0x7FF << 52}
_BITS = {1: "char", 2: "short", 4: "int", 8: "long"}
_THREADS = 256


def get_build_version() -> int:
    return 0


class _Sorter:
    """The kernels for one type of key on one device. sort.cu describes the two forms."""

    def __init__(self, dtype: Any, descending: bool, serial: bool) -> None:
        self.serial = serial
        self.digit_bits = 11 if serial and dtype.itemsize > 2 else 8
        self.items = 8 if dtype.itemsize == 8 else 16
        module = compiled(
            "sort.cu",
            BITS=_BITS[dtype.itemsize],
            IS_SIGNED=int(dtype.kind == "i"),
            INFINITY_BITS=_INFINITY.get(dtype.name, 0),
            DESCENDING=int(descending),
            SERIAL=int(serial),
            DIGIT_BITS=self.digit_bits,
            ITEMS=self.items,
        )
        self.count, self.scatter = map(module.get_function, ("count", "scatter"))
        self.offsets = None if serial else module.get_function("offsets")
        self.processors = cupy.cuda.Device().attributes["MultiProcessorCount"]

    def run(self, keys: Array, values: Array | None, bits: int) -> None:
        size, shifts = keys.size, range(0, bits, self.digit_bits)
        tile = max(-(-size // self.processors), 1 << 15) if self.serial else _THREADS * self.items
        blocks = -(-size // tile)
        grid, block = (blocks,), (1 if self.serial else _THREADS,)
        counts = cupy.empty((blocks + 1) << self.digit_bits, numpy.uint32)
        given = [keys] if values is None else [keys, values]
        now, spare = given, [cupy.empty_like(array) for array in given]
        null = [0] if values is None else []
        for shift in shifts:
            self.count(grid, block, (now[0], size, tile, shift, counts))
            if self.offsets:
                self.offsets((1 << self.digit_bits,), block, (counts, blocks))
            self.scatter(grid, block, (*now, *null, *spare, *null, size, tile, shift, counts))
            now, spare = spare, now
        if now is not given:
            for array, result in zip(given, now):
                array.data.copy_from_device_async(result.data, result.nbytes)


_sorters: dict[object, _Sorter] = {}


def _sorter(dtype: Any, descending: bool) -> _Sorter:
    key = (dtype, descending, cupy.cuda.get_device_id())
    if key not in _sorters:
        _sorters[key] = _Sorter(dtype, descending, on_cpu())
    return _sorters[key]


def _view(start: int, size: int, dtype: Any, refusal: type[Exception]) -> Array:
    dtype = numpy.dtype(dtype)
    if dtype.kind not in "biuc" and dtype.name not in _INFINITY:
        raise refusal(f"Sorting arrays with dtype '{dtype}' is not supported")
    if size >= 1 << 32:
        raise NotImplementedError("cudashim sorts fewer than 2**32 elements at once")
    memory = cupy.cuda.UnownedMemory(start, size * dtype.itemsize, None, cupy.cuda.get_device_id())
    return cupy.ndarray((size,), dtype, cupy.cuda.MemoryPointer(memory, 0))


def _order(keys: Sequence[Array], row: int, descending: bool) -> Array:
    """The indices that sort each `row` elements by the last of the keys, then the one before."""
    columns = []
    for key in keys:
        if key.dtype.kind == "c":
            nans = cupy.isnan(key.real).view(numpy.uint8) * 2 + cupy.isnan(key.imag)
            columns += [(key.imag, descending), (key.real, descending), (nans, False)]
        else:
            columns.append((key, descending))
    order = cupy.arange(keys[0].size, dtype=numpy.intp)
    for index, (column, down) in enumerate(columns):
        taken = column[order] if index else column.copy()
        _sorter(taken.dtype, down).run(taken, order, 8 * taken.itemsize)
    if order.size > row:
        rows = order // row
        _sorter(rows.dtype, False).run(rows, order, (order.size // row - 1).bit_length())
    return order


def sort(
    dtype: Any, data_start: int, keys_start: int, shape: Sequence[int], descending: bool = False
) -> None:
    data = _view(data_start, math.prod(shape), dtype, NotImplementedError)
    if data.size == shape[-1] > 0 and data.dtype.kind != "c":
        _sorter(data.dtype, descending).run(data, None, 8 * data.itemsize)
    elif data.size:
        data[...] = data[_order([data], shape[-1], descending)]


def argsort(
    dtype: Any,
    idx_start: int,
    data_start: int,
    keys_start: int,
    shape: Sequence[int],
    descending: bool = False,
) -> None:
    data = _view(data_start, math.prod(shape), dtype, NotImplementedError)
    if data.size:
        indices = _view(idx_start, data.size, numpy.intp, TypeError)
        cupy.remainder(_order([data], shape[-1], descending), shape[-1], out=indices)


def lexsort(dtype: Any, idx_start: int, keys_start: int, k: int, n: int) -> None:
    keys = _view(keys_start, k * n, dtype, TypeError).reshape(k, n)
    if keys.size:
        _view(idx_start, n, numpy.intp, TypeError)[...] = _order(list(keys), n, False)
