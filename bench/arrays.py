"""Wall time of five operations on 4 million floats, in CuPy and in NumPy: the median, in µs.

`cudashim exec python bench/arrays.py` measures cudashim, and `python bench/arrays.py` CUDA.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy

WORK: dict[str, Callable[[Any, Any], Any]] = {
    "x * 2": lambda xp, x: x * 2,
    "sin": lambda xp, x: xp.sin(x),
    "sum": lambda xp, x: x.sum(),
    "cumsum": lambda xp, x: xp.cumsum(x),
    "sort": lambda xp, x: xp.sort(x),
}


def microseconds(work: Callable[[Any, Any], Any], xp: Any, x: Any) -> float:
    times: list[float] = []
    while len(times) < 12 or sum(times[2:]) < 0.2:
        start = time.perf_counter()
        work(xp, x)
        if xp is cupy:
            cupy.cuda.runtime.deviceSynchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[2:]) * 1e6


host = numpy.random.default_rng(1).standard_normal(4_000_000, dtype=numpy.float32)
device = cupy.asarray(host)
print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode())
print(f"{'':8}{'CuPy':>10}{'NumPy':>10}{'ratio':>8}")
ratios = []
for name, work in WORK.items():
    exact = work(numpy, host.astype(numpy.float64))
    numpy.testing.assert_allclose(work(cupy, device).get(), exact, atol=1e-5 * abs(exact).max())
    ours, theirs = microseconds(work, cupy, device), microseconds(work, numpy, host)
    ratios.append(ours / theirs)
    print(f"{name:8}{ours:10.1f}{theirs:10.1f}{ratios[-1]:8.3f}")
print(f"{'geometric mean':28}{statistics.geometric_mean(ratios):8.3f}")
