"""A Numba kernel with shared memory, a shuffle, an atomic and a math call, against NumPy."""

import math

import numpy as np
from numba import cuda, float32
from numba.cuda.bf16 import bfloat16


@cuda.jit
def total_of_roots(values, total):
    parts = cuda.shared.array(4, float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    v = float32(math.sqrt(values[i])) if i < values.size else float32(0)
    for step in (16, 8, 4, 2, 1):
        v += cuda.shfl_down_sync(0xFFFFFFFF, v, step)
    if t % 32 == 0:
        parts[t // 32] = v
    cuda.syncthreads()
    if t < 4:
        cuda.atomic.add(total, 0, parts[t])


values = np.arange(20_000, dtype=np.float32)
total = cuda.to_device(np.zeros(1))
total_of_roots[157, 128](cuda.to_device(values), total)
np.testing.assert_allclose(
    total.copy_to_host()[0], np.sqrt(values).sum(dtype=np.float64), rtol=1e-5
)


@cuda.jit
def mirror_rows(rows):
    column, grid = cuda.grid(1), cuda.cg.this_grid()
    for row in range(1, rows.shape[0]):
        rows[row, column] = rows[row - 1, rows.shape[1] - 1 - column] + column
        grid.sync()


rows = cuda.to_device(np.zeros((3, 256), np.int32))
mirror_rows[4, 64](rows)
np.testing.assert_array_equal(rows.copy_to_host()[2], 255)


@cuda.jit
def round_narrow(numbers):
    numbers[0] = cuda.fp16.hadd(np.float16(numbers[0]), np.float16(1))
    numbers[1] = float32(bfloat16(numbers[1]) * bfloat16(3))


numbers = cuda.to_device(np.array([2048, 257], np.float32))
round_narrow[1, 1](numbers)
np.testing.assert_array_equal(numbers.copy_to_host(), [2048, 768])
print("PASS")
