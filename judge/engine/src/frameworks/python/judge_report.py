"""Reads the judge's request, and reports on each test in the way that `report.rs` describes."""

import gc
import json
import os
import sys
import traceback
import unittest
from time import perf_counter
from typing import Dict, Iterable, List, Optional

import judge_gradescope

TOP = os.getcwd()
OWN_FOLDER = os.path.join(TOP, ".judge")
MOST_FRAMES = 12
MOST_CHARACTERS = 4096

with open(os.path.join(OWN_FOLDER, "settings.json"), encoding="utf-8") as _file:
    _settings = json.load(_file)
TEST_FILES: List[str] = _settings["files"]
EXPECTED_FILES: List[str] = _settings["expected"]
# The name of the package that installs each of the libraries that courses often use.
LIBRARIES: Dict[str, str] = _settings["libraries"]
RUNS_SKIPPED: bool = _settings["runs_skipped"]

# The framework's own objects are never garbage, and searching them takes a fifth of a short run of pytest.
gc.disable()

_ASSERTIONS = {name: value for name, value in vars(unittest.TestCase).items() if name.startswith(("assert", "fail"))}


def open_folder() -> None:
    """Lets the folder's modules be imported. The framework is loaded before, so that no student's file replaces it."""
    if hasattr(gc, "freeze"):
        gc.freeze()
    gc.enable()
    judge_gradescope.install(TOP)
    if RUNS_SKIPPED:
        setattr(unittest, "skip", lambda reason: reason if callable(reason) else lambda test: test)
    sys.path[:0] = [os.path.normpath(os.path.join(TOP, folder)) for folder in _settings["search_path"]]


def is_in_folder(path: str) -> bool:
    """Whether the file is the teacher's or the student's, and not a library's or the driver's."""
    return path.startswith(TOP + os.sep) and not path.startswith(OWN_FOLDER)


class Reporter:
    def __init__(self) -> None:
        lines = sys.stdin.buffer.read().decode().split("\n")[:-1]
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._tokens: Dict[str, str] = {case: token for token, case in (line.split("\t") for line in lines)}
        self._file = open(os.environ.pop("JUDGE_REPORT"), "ab", buffering=0)
        self._process = os.getpid()
        self._case = ""
        self._started = 0.0

    def wants(self, case: str) -> bool:
        return case in self._tokens

    def cases_in(self, path: str) -> List[str]:
        return [case for case in self._tokens if case.startswith(path + "::")]

    def broken(self, cause: str) -> None:
        self._write("broken", next(iter(self._tokens.values())) + "\t" + cause)

    def load(self, path: str) -> None:
        self._write("load", path + "::")

    def start(self, case: str) -> None:
        # A submission that has replaced unittest's assertions when it was imported gains nothing by that.
        for name, value in _ASSERTIONS.items():
            setattr(unittest.TestCase, name, value)
        self._case = case
        self._started = perf_counter()
        self._write("start", case)

    def end(self, error: Optional[BaseException], output: str = "", function: object = None) -> None:
        """Ends the test `function`, which has passed unless there is an `error`."""
        # A child that the submission has forked must not report as well.
        if os.getpid() != self._process:
            os._exit(0)
        if isinstance(error, ModuleNotFoundError) and error.name in LIBRARIES and is_raised_by_tests(error):
            package = LIBRARIES[error.name]
            self.broken(f"the tests need {package}, which is not installed; to install it: pip install {package}")
        self._write("time", str(perf_counter() - self._started))
        share = judge_gradescope.share(function)
        replacement = judge_gradescope.message_for_errors(function)
        if error is not None and replacement is not None:
            self._write("message", replacement)
        else:
            self._write("output", output)
            if error is not None:
                self._write("message", headline(error))
                self._write("detail", details(error))
            elif share is not None and share < 1:
                self._write("message", f"the test gives {share:.0%} of its points")
        if share is not None and share > 0:
            self._write("pass", f"{self._tokens[self._case]}\t{share}")
        elif error is None and share is None:
            self._write("pass", self._tokens[self._case])
        elif isinstance(error, SyntaxError) and is_in_folder(error.filename or ""):
            self._write("uncompiled", "\n")
        else:
            self._write("fail" if error is None or isinstance(error, AssertionError) else "error", "\n")

    def fail_file(self, path: str, error: BaseException) -> None:
        """Ends all the tests of a file that cannot be imported."""
        for case in self.cases_in(path):
            self.start(case)
            self.end(error)

    def fail_absent(self, found: Iterable[str]) -> None:
        """Ends the tests that the teacher's list has, and that are not among those `found` with this submission."""
        for case in self._tokens.keys() - set(found):
            self.start(case)
            self.end(AssertionError("with this submission, the test is skipped or does not exist"))

    def _write(self, word: str, text: str) -> None:
        lines = [f"{word}\t{line}\n" for line in text[:MOST_CHARACTERS].splitlines()]
        self._file.write("".join(lines).encode(errors="replace"))


def own_frames(error: BaseException) -> List[traceback.FrameSummary]:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_in_folder(frame.filename)]
    return frames if len(frames) <= MOST_FRAMES else frames[:2] + frames[2 - MOST_FRAMES:]


def is_raised_by_tests(error: BaseException) -> bool:
    """Whether the error has come from a file of tests, and has not been through any of the student's."""
    frames = own_frames(error)
    return bool(frames) and all(os.path.relpath(frame.filename, TOP) in TEST_FILES for frame in frames)


def description(error: BaseException) -> str:
    if isinstance(error, AssertionError):
        frames = own_frames(error)
        return str(error) or (frames[-1].line if frames else None) or "an assertion failed"
    if isinstance(error, SystemExit):
        return f"the program called exit({error.code!r}) during the test"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error}"
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def headline(error: BaseException) -> str:
    return description(error).strip().partition("\n")[0]


def details(error: BaseException) -> str:
    """The traceback through the teacher's and the student's files, and the rest of a long message."""
    lines = traceback.format_list(own_frames(error))
    if isinstance(error, SyntaxError):
        lines += traceback.format_exception_only(type(error), error)
    elif "\n" in description(error).strip():
        lines.append(description(error))
    return "".join(lines)
