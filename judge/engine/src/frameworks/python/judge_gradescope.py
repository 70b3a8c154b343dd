"""Reads what the decorators of Gradescope's package `gradescope_utils` say about a test.

If the package is not installed, this module takes its place, so that the tests run all the same.
"""

import functools
import importlib.util
import os
import sys
import types
from typing import Any, Callable, Dict, List, Optional

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
PACKAGE = "gradescope_utils.autograder_utils"


def weight(function: object) -> Optional[float]:
    # A test that only fills a leaderboard gives no points.
    points = getattr(function, "__weight__", 0 if hasattr(function, "__leaderboard_column__") else None)
    return None if points is None else float(points)


def is_hidden(function: object) -> bool:
    return getattr(function, "__visibility__", "visible") != "visible"


def share(function: object) -> Optional[float]:
    """The part of its points that a test with `partial_credit` has given."""
    score = getattr(function, "__score__", None)
    points = weight(function)
    return None if score is None or not points else float(score) / points


def message_for_errors(function: object) -> Optional[str]:
    message = getattr(function, "__hide_errors__", None)
    return str(message) if message else None


def install(submission: str) -> None:
    """Makes the package importable, with the student's files in the folder `submission`."""

    def check_submitted_files(paths: List[str], base: str = submission) -> List[str]:
        return [path for path in paths if not os.path.isfile(os.path.join(base, path))]

    if importlib.util.find_spec("gradescope_utils") is None:
        _add_module("gradescope_utils", {"__path__": []})
        _add_module(PACKAGE, {"__path__": []})
        _add_module(PACKAGE + ".decorators", {
            "weight": lambda points: _marking(__weight__=points),
            "number": lambda number: _marking(__number__=number),
            "visibility": lambda visibility: _marking(__visibility__=visibility),
            "tags": lambda *tags: _marking(__tags__=tags),
            "hide_errors": lambda message="Test failed": _marking(__hide_errors__=message),
            "partial_credit": lambda points: _with_setter("set_score", "__score__", __weight__=points),
            "leaderboard": lambda column, sort_order="desc": _with_setter(
                "set_leaderboard_value", "__leaderboard_value__", __leaderboard_column__=column
            ),
        })
    _add_module(PACKAGE + ".files", {"check_submitted_files": check_submitted_files, "SUBMISSION_BASE": submission})


def _add_module(name: str, contents: Dict[str, object]) -> None:
    module = types.ModuleType(name)
    vars(module).update(contents)
    sys.modules[name] = module
    parent, _, own_name = name.rpartition(".")
    if parent in sys.modules:
        setattr(sys.modules[parent], own_name, module)


def _marking(**marks: object) -> Decorator:
    def decorate(function: Function) -> Function:
        vars(function).update(marks)
        return function

    return decorate


def _with_setter(parameter: str, attribute: str, **marks: object) -> Decorator:
    """The test is passed a function as its `parameter`, which stores a value as the test's `attribute`."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def test(*arguments: object, **keywords: object) -> Any:
            keywords[parameter] = functools.partial(setattr, test, attribute)
            return function(*arguments, **keywords)

        return _marking(**marks)(test)

    return decorate
