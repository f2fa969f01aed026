"""Doing things just before and just after a module is imported, or importing another instead."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Before = Mapping[str, Callable[[], object]]
After = Mapping[str, Callable[[ModuleType], None]]


class _Loader:
    def __init__(self, real: Any, after: Callable[[ModuleType], None]) -> None:
        self._real, self._after = real, after

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: ModuleType) -> None:
        self._real.exec_module(module)
        self._after(module)


class _Finder:
    def __init__(self, before: Before, after: After, replaced: Mapping[str, str]) -> None:
        self._before, self._after, self._replaced = before, after, replaced

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self._replaced:
            return importlib.util.spec_from_file_location(name, self._replaced[name])
        if name not in self._before and name not in self._after:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec and name in self._before:
            self._before[name]()
        if spec and name in self._after:
            spec.loader = _Loader(spec.loader, self._after[name])  # type: ignore[assignment]
        return spec


def install(before: Before, after: After, replaced: Mapping[str, str]) -> None:
    """`replaced` gives the file that stands for a module."""
    sys.meta_path.insert(0, _Finder(before, after, replaced))
