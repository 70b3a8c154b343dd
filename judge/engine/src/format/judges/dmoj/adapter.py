"""Runs a checker or an interactive grader that is written for DMOJ, without DMOJ.

The arguments are the module's file, its own arguments as JSON, the test's points, and the files of the input, the
output and the answer. Then come the files to which the points that were earned and a message are written.
"""

import json
import runpy
import sys
import types
from pathlib import Path
from typing import Any, Callable, Dict, List, Optional, TypeVar, Union

Number = TypeVar("Number", int, float)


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


class WrongAnswer(BaseException):
    """The submission has broken the protocol."""


class InteractiveGrader:
    """A problem's grader derives from this class, and has a method `interact`."""


class Interactor:
    """The grader's end of the dialogue, which is on the standard streams."""

    def __init__(self) -> None:
        self.incoming = sys.stdin.buffer
        self.outgoing = open(1, "wb", buffering=0)
        self.rest: List[bytes] = []

    def read(self) -> bytes:
        return expect_more(self.incoming.read())

    def readln(self, strip_newline: bool = True) -> bytes:
        line = expect_more(self.incoming.readline())
        return line.rstrip() if strip_newline else line

    def readtoken(self, delim: Optional[bytes] = None) -> bytes:
        token, *self.rest = (b"".join(self.rest) or self.readln()).split(delim, 1) or [b""]
        return token

    def readint(self, lo: float = float("-inf"), hi: float = float("inf"), delim: Optional[bytes] = None) -> int:
        return number_within(int, self.readtoken(delim), lo, hi)

    def readfloat(self, lo: float = float("-inf"), hi: float = float("inf"), delim: Optional[bytes] = None) -> float:
        return number_within(float, self.readtoken(delim), lo, hi)

    def write(self, value: object) -> None:
        self.outgoing.write(str(value).encode())

    def writeln(self, value: object) -> None:
        self.write(f"{value}\n")

    def close(self) -> None:
        self.outgoing.close()


def expect_more(text: bytes) -> bytes:
    if not text:
        raise WrongAnswer("the output ends too soon")
    return text


def number_within(kind: Callable[[bytes], Number], token: bytes, low: float, high: float) -> Number:
    try:
        number = kind(token[:4000])
    except ValueError:
        raise WrongAnswer(f"expected a number, found {utf8text(token[:20], 'replace')!r}") from None
    if not low <= number <= high:
        raise WrongAnswer(f"expected a number from {low} to {high}, found {token[:20].decode()}")
    return number


def decide(module: Dict[str, Any], arguments: Dict[str, Any], points: float, paths: List[str]) -> Any:
    """Gives what the module's grader or its function `check` returns."""
    test_input, output, answer = map(Path, paths)
    try:
        if "Grader" in module:
            case = types.SimpleNamespace(input_data=test_input.read_bytes, output_data=answer.read_bytes, points=points)
            return module["Grader"]().interact(case, Interactor())
        arguments.update(judge_input=test_input.read_bytes(), point_value=points, binary_data=False)
        return module["check"](output.read_bytes(), answer.read_bytes(), **arguments)
    except WrongAnswer as fault:
        return CheckerResult(False, 0, str(fault))
    except UnicodeDecodeError:
        return CheckerResult(False, 0, "the output is not valid UTF-8")


def main() -> None:
    name, arguments, stated_points, *paths, score_path, message_path = sys.argv[1:]
    for package in ["dmoj", "dmoj.graders", "dmoj.utils"]:
        add_module(package)
    add_module("dmoj.graders.interactive", InteractiveGrader=InteractiveGrader, WrongAnswer=WrongAnswer)
    add_module("dmoj.result", CheckerResult=CheckerResult)
    add_module("dmoj.utils.unicode", utf8text=utf8text, utf8bytes=utf8bytes)
    # What the module prints must not reach the submission.
    sys.stdout = sys.stderr
    points = float(stated_points) or 1.0
    result = decide(runpy.run_path(str(Path(__file__).with_name(name))), json.loads(arguments), points, paths)
    if not isinstance(result, CheckerResult):
        result = CheckerResult(bool(result), points if result else 0)
    Path(score_path).write_text(str(result.points))
    Path(message_path).write_bytes(utf8bytes(result.feedback or ""))


main()
