"""Lists the teacher's tests. The modules that students write may be missing, and placeholders then stand in."""

import ast
import functools
import importlib.abc
import importlib.machinery
import inspect
import json
import os
import re
import sys
from types import ModuleType
from typing import Any, Dict, List, NoReturn, Optional, Sequence, Tuple
from unittest.mock import MagicMock

import judge_gradescope
from judge_report import EXPECTED_FILES, LIBRARIES, TOP, details, headline, is_in_folder

# These files import a module on behalf of their caller. The second has `pytest.importorskip`.
IMPORTERS = r"importlib|_pytest/outcomes"


class Placeholder(MagicMock):
    """It allows anything but a loop, since tests that are made in a loop over it would be left out unnoticed."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        setattr(self, "__iter__", refuse_loop)


def refuse_loop(_: object) -> NoReturn:
    raise TypeError("the list of tests depends on the students' code; put a solution into the folder `solution`")


class PlaceholderImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """It is asked last, for the modules that nothing else has found."""

    def find_spec(
        self, name: str, path: Optional[Sequence[str]], target: Optional[ModuleType] = None
    ) -> Optional[importlib.machinery.ModuleSpec]:
        frame = sys._getframe(1)
        is_optional = False
        while frame.f_back is not None and re.search(IMPORTERS, frame.f_code.co_filename):
            is_optional |= frame.f_code.co_name == "importorskip"
            frame = frame.f_back
        if not is_in_folder(frame.f_code.co_filename):
            return None
        package = LIBRARIES.get(name, name if name in required_packages() else None)
        if package is not None:
            report_missing(package)
            # `importorskip` would leave the tests out, and they would then be worth nothing.
            if is_optional:
                os._exit(1)
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = placeholder


class StarterLoader(importlib.machinery.SourceFileLoader):
    """It loads starter code, and lets placeholders stand in for what students are yet to define."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).setdefault("__getattr__", placeholder)


class StarterFinder(importlib.abc.MetaPathFinder):
    def find_spec(
        self, name: str, path: Optional[Sequence[str]], target: Optional[ModuleType] = None
    ) -> Optional[importlib.machinery.ModuleSpec]:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or os.path.relpath(spec.origin, TOP) not in EXPECTED_FILES:
            return None
        spec.loader = StarterLoader(name, spec.origin)
        return spec


def placeholder(name: str) -> Placeholder:
    if name.startswith("__"):
        raise AttributeError(name)
    return Placeholder(name=name)


def required_packages() -> List[str]:
    """The names in the teacher's `requirements.txt`, spelt as modules."""
    if not os.path.isfile("requirements.txt"):
        return []
    with open("requirements.txt", encoding="utf-8-sig", errors="replace") as file:
        return [name.lower().replace("-", "_") for name in re.findall(r"(?m)^\w[\w-]*", file.read())]


def report_missing(package: str) -> None:
    """The judge looks for this line if the listing fails."""
    os.write(MESSAGES, f"\nJUDGE_MISSING {package}\n".encode())


MESSAGES = os.dup(2)


class Listing:
    def __init__(self) -> None:
        self._cases: List[Dict[str, object]] = []
        sys.meta_path.insert(0, StarterFinder())
        sys.meta_path.append(PlaceholderImporter())

    def add(self, case: str, name: str, path: str, function: Any) -> None:
        title = (inspect.getdoc(function) or "").partition("\n")[0] if function is not None else ""
        self._cases.append({
            "id": case,
            "name": name,
            "file": path,
            "lines": lines_of(function, name, path),
            "title": title or None,
            "weight": judge_gradescope.weight(function),
            "hidden": judge_gradescope.is_hidden(function),
        })

    def fail(self, path: str, error: BaseException) -> NoReturn:
        os.write(MESSAGES, f"{path}: {headline(error)}\n{details(error)}".encode(errors="replace"))
        os._exit(1)

    def lack(self, package: str) -> NoReturn:
        report_missing(package)
        os._exit(1)

    def save(self, path: str) -> None:
        with open(os.path.join(TOP, path), "w", encoding="utf-8") as file:
            json.dump(self._cases, file)


def lines_of(function: Any, name: str, path: str) -> Dict[str, int]:
    """The lines that can be cut out of the file to remove the test `name`. There are none if other code makes it."""
    *classes, own_name = name.partition("[")[0].split(".")
    # A test that a class inherits is defined in another, and a decorator may have hidden which that is.
    owners = [getattr(function, "__qualname__", "").split(".")[:-1], classes]
    found = (definitions(path).get((*owner, own_name)) for owner in owners)
    return next(filter(None, found), {"start": 0, "end": 0})


@functools.lru_cache(maxsize=None)
def definitions(path: str) -> Dict[Tuple[str, ...], Dict[str, int]]:
    """The lines of each function and method in the file, by the names of its classes and its own."""
    found = {}
    with open(os.path.join(TOP, path), "rb") as file:
        scopes: List[Tuple[Tuple[str, ...], List[ast.stmt]]] = [((), ast.parse(file.read()).body)]
    for classes, body in scopes:
        for node in body:
            if isinstance(node, ast.ClassDef):
                scopes.append(((*classes, node.name), node.body))
            elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                start = min([node.lineno] + [decorator.lineno for decorator in node.decorator_list])
                found[(*classes, node.name)] = {"start": start, "end": (node.end_lineno or start) + 1}
    return found
