"""Everyday CuPy, checked against NumPy."""

import cupy as cp
import numpy as np

a = np.random.default_rng(1).standard_normal((300, 200)).astype(np.float32)
d = cp.asarray(a)
WORK = {
    "elementwise": lambda xp, x: xp.tanh(x) * 2 + x**2,
    "sums": lambda xp, x: x.sum(axis=0) + x.sum(),
    "cumsum": lambda xp, x: xp.cumsum(x, axis=1),
    "mask": lambda xp, x: x[x > 1],
    "sort": lambda xp, x: xp.sort(x.ravel()),
    "product": lambda xp, x: x.T @ x,
    "fft": lambda xp, x: xp.abs(xp.fft.rfft2(x)),
    "solve": lambda xp, x: xp.linalg.solve(x[:200] + 50 * xp.eye(200), x[200]),
}
for name, work in WORK.items():
    np.testing.assert_allclose(work(cp, d).get(), work(np, a), rtol=1e-3, atol=1e-2, err_msg=name)

twice = cp.RawKernel('extern "C" __global__ void twice(float *v) { v[threadIdx.x] *= 2; }', "twice")
twice((1,), (200,), (d,))
np.testing.assert_array_equal(d[0].get(), 2 * a[0])
assert abs(float(cp.random.default_rng(2).random(100_000).mean()) - 0.5) < 0.01
print("PASS")
