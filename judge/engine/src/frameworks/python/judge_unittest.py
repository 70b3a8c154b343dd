"""The driver of unittest. With a path as its argument it lists the tests into that file, and otherwise runs them."""

import importlib
import importlib.util
import os
import sys
import unittest
from typing import Any, Dict, Iterator, Optional

from judge_report import MOST_CHARACTERS, TEST_FILES, TOP, Reporter, open_folder


def cases_in(path: str) -> Dict[str, unittest.TestCase]:
    """Imports a file of tests as unittest's discovery would, and gives its tests by their ids."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    while folder and os.path.isfile(os.path.join(TOP, folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, os.path.normpath(os.path.join(TOP, folder)))
    if "." in name:
        importlib.import_module(name.rpartition(".")[0])
    spec = importlib.util.spec_from_file_location(name, os.path.join(TOP, path))
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    spec.loader.exec_module(module)
    tests = flattened(unittest.defaultTestLoader.loadTestsFromModule(module))
    return {f"{path}::{' '.join(test.id().replace(name + '.', '', 1).split())}": test for test in tests}


def flattened(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for part in suite:
        yield from flattened(part) if isinstance(part, unittest.TestSuite) else [part]


def function_of(test: unittest.TestCase) -> object:
    return getattr(test, test._testMethodName, None)


class Result(unittest.TestResult):
    """It keeps the first error of the test at hand."""

    error: Optional[BaseException] = None
    has_started = False
    # The error of a class's or a module's set-up stands for all the tests that it keeps from starting.
    set_up_error: BaseException = AssertionError("the test did not run")

    def startTest(self, test: unittest.TestCase) -> None:
        self.has_started = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self.error = self.error or err[1]
        else:
            self.set_up_error = err[1]

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.addError(test, (None, AssertionError(f"the test was skipped: {reason}")))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.addError(test, (None, AssertionError("the test is expected to fail, and it passed")))


class ReportingSuite(unittest.TestSuite):
    """It reports on each test as the suite goes through them, so that a class's set-up counts as part of a test."""

    _cleanup = False

    def __init__(self, cases: Dict[str, unittest.TestCase], reporter: Reporter, result: Result) -> None:
        super().__init__()
        self.cases = cases
        self.reporter = reporter
        self.result = result

    def __iter__(self) -> Iterator[unittest.TestCase]:
        result = self.result
        for case, test in self.cases.items():
            result.error = None
            result.has_started = False
            start = printed_bytes()
            self.reporter.start(case)
            yield test
            output = os.pread(OUTPUT, min(printed_bytes() - start, MOST_CHARACTERS), start).decode(errors="replace")
            self.reporter.end(result.error if result.has_started else result.set_up_error, output, function_of(test))


# Standard output is a file, so what a test has printed can be read from it.
OUTPUT = os.dup(1)
STREAM = sys.stdout


def printed_bytes() -> int:
    if not STREAM.closed:
        STREAM.flush()
    return os.fstat(OUTPUT).st_size


def run_tests() -> None:
    reporter = Reporter()
    open_folder()
    cases: Dict[str, unittest.TestCase] = {}
    for path in filter(reporter.cases_in, TEST_FILES):
        reporter.load(path)
        try:
            cases.update(cases_in(path))
        except BaseException as error:
            reporter.fail_file(path, error)
    reporter.fail_absent(cases)
    result = Result()
    ReportingSuite({case: test for case, test in cases.items() if reporter.wants(case)}, reporter, result).run(result)


def list_tests(destination: str) -> None:
    from judge_listing import Listing

    listing = Listing()
    open_folder()
    for path in TEST_FILES:
        try:
            cases = cases_in(path)
        except BaseException as error:
            listing.fail(path, error)
        for case, test in cases.items():
            if not any(getattr(marked, "__unittest_skip__", False) for marked in [test, function_of(test)]):
                listing.add(case, case.partition("::")[2], path, function_of(test))
    listing.save(destination)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        list_tests(sys.argv.pop())
    else:
        run_tests()
    # A thread that a submission has left running must not keep the process alive.
    os._exit(0)
