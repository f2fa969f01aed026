"""The sorts, reductions and scans that stand in for Thrust and CUB, checked against NumPy."""

import cupy as cp
import numpy as np
from cupy.cuda import thrust
from numpy.testing import assert_allclose, assert_array_equal

random = np.random.default_rng(3)


def awkward(size):
    """Many equal values, both zeros, infinities and NaNs of both signs."""
    values = random.integers(-50, 50, size) / 4
    odd = [np.nan, -np.nan, np.inf, -np.inf, -0.0, 0.0, 1e-45]
    values[random.integers(0, size, size // 10)] = random.choice(odd, size // 10)
    return values


def check_sorts(values):
    order = np.argsort(values, kind="stable")
    assert_array_equal(cp.argsort(cp.asarray(values)).get(), order)
    assert (
        cp.sort(cp.asarray(values)).get().tobytes()
        == np.take_along_axis(values, order, -1).tobytes()
    )


floats = awkward(70_001).astype(np.float32)
check_sorts(floats)
check_sorts(random.integers(-(2**62), 2**62, (7, 300)))
check_sorts(awkward(400).astype(np.float32).view(np.complex64))
descending = cp.argsort(cp.asarray(floats), descending=True).get()
assert_array_equal(descending, np.argsort(-floats, kind="stable"))
keys = random.integers(0, 4, (3, 500))
assert_array_equal(cp.lexsort(cp.asarray(keys)).get(), np.lexsort(keys))

# The form that this device does not get by itself.
sorter = thrust._sorter(floats.dtype, False)
other = thrust._Sorter(floats.dtype, False, not sorter.serial)
keys, order = cp.asarray(floats[:9_000]), cp.arange(9_000)
other.run(keys, order, 32)
assert_array_equal(order.get(), np.argsort(floats[:9_000], kind="stable"))

numbers = random.integers(-9, 10, (3, 100_003))
for part in (numbers, numbers[:, :77].copy()):
    on_device = cp.asarray(part)
    assert_array_equal(on_device.sum(axis=1, keepdims=True).get(), part.sum(axis=1, keepdims=True))
    assert_array_equal(cp.cumsum(on_device).get(), np.cumsum(part))
for part in (floats, np.nan_to_num(floats)):
    assert_array_equal(cp.asarray(part).max().get(), part.max())
    assert_array_equal(cp.asarray(part).argmin().get(), part.argmin())
turns = np.exp(1j * random.random(5_000))
assert_allclose(cp.asarray(turns).prod().get(), turns.prod())

NESTED = """
extern "C" __global__ void child(int *v) { v[threadIdx.x] += 1; }
extern "C" __global__ void parent(int *v) { child<<<1, 8>>>(v + 8 * threadIdx.x); }
"""
counts = cp.zeros(32, np.int32)
cp.RawKernel(NESTED, "parent", options=("-dc",))((1,), (4,), (counts,))
assert_array_equal(counts.get(), 1)
print("PASS")
