"""Runs before a submission in Python that has modules in several folders, or that starts a pool of processes."""

import os
import sys

# These come last, so that a student's draft cannot hide a module of the standard library.
sys.path.extend(filter(None, os.environ.get("JUDGE_IMPORT_PATH", "").split(":")))

if sys.version_info >= (3, 14):
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
    from types import ModuleType

    class ForkingLoader(SourceFileLoader):
        """Makes `fork` the default way to start a process again. The new default needs a socket."""

        def exec_module(self, module: ModuleType) -> None:
            super().exec_module(module)
            module._default_context._default_context = module._concrete_contexts["fork"]

    class ForkingFinder:
        @staticmethod
        def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path) if name == "multiprocessing.context" else None
            if spec and spec.origin:
                spec.loader = ForkingLoader(name, spec.origin)
            return spec

    sys.meta_path.insert(0, ForkingFinder)
