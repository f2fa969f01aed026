"""`import cudashim`, with the package installed by pip and `cudashim` on the PATH."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def run(code, *command, **variables):
    return subprocess.run(
        [*command, sys.executable, "-c", code],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
    )


def refused(result, message):
    assert result.returncode and message in result.stderr, result


result = run("import cudashim, cupy; print(cupy.arange(5.0).sum())")
assert result.stdout == "10.0\n", result
refused(run("import cuda.bindings.driver, cudashim"), "import cudashim first")
refused(run("import cudashim", PATH="/nonexistent"), "set CUDASHIM_HOME")

for name, version, module, advice in (
    ("cupy_cuda12x", "13.6.0", "cupy", "cupy-cuda12x>=14.3"),
    ("cupy_cuda13x", "14.3.0", "cupy", "cupy-cuda12x>=14.3"),
    ("cuda_bindings", "13.0.1", "cuda.bindings.driver", "cuda-bindings==12.9.*"),
):
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, f"{name}-{version}.dist-info")
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
        refused(run(f"import cudashim, {module}", PYTHONPATH=folder), advice)

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "sitecustomize.py").write_text("print('own')")
    result = run(
        "import sys; print('cudashim' in sys.modules)", "cudashim", "exec", PYTHONPATH=folder
    )
    assert result.stdout == "own\nTrue\n", result
print("PASS")
