"""Runs a checker that is written for DMOJ as one for CMS, which prints a share from 0 to 1.

The arguments are the checker's file, its own arguments as JSON, the input, the output, the answer and the points.
"""

import contextlib
import json
import runpy
import sys
import types
from pathlib import Path
from typing import Optional, Union


class CheckerResult:
    """What a checker returns if it has more to say than yes or no."""

    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: Optional[str] = None,
        extended_feedback: Optional[str] = None,
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


def utf8text(text: Union[str, bytes], errors: str = "strict") -> str:
    return text.decode("utf-8", errors) if isinstance(text, bytes) else text


def utf8bytes(text: Union[str, bytes]) -> bytes:
    return text.encode("utf-8") if isinstance(text, str) else text


def add_module(name: str, **contents: object) -> None:
    module = types.ModuleType(name)
    vars(module).update(contents)
    sys.modules[name] = module


def main() -> None:
    name, arguments, input_path, output_path, answer_path, stated_points = sys.argv[1:]
    add_module("dmoj")
    add_module("dmoj.utils")
    add_module("dmoj.result", CheckerResult=CheckerResult)
    add_module("dmoj.utils.unicode", utf8text=utf8text, utf8bytes=utf8bytes)
    points = float(stated_points) or 1.0
    with contextlib.redirect_stdout(sys.stderr):
        check = runpy.run_path(str(Path(__file__).with_name(name)))["check"]
        try:
            result = check(
                Path(output_path).read_bytes(),
                Path(answer_path).read_bytes(),
                judge_input=Path(input_path).read_bytes(),
                point_value=points,
                binary_data=False,
                **json.loads(arguments),
            )
        except UnicodeDecodeError:
            result = CheckerResult(False, 0, "the output is not valid UTF-8")
    if not isinstance(result, CheckerResult):
        result = CheckerResult(bool(result), points if result else 0)
    print(result.points / points)
    print(utf8text(result.feedback or "", "replace"), file=sys.stderr)


main()
