"""The driver of pytest. With a path as its argument it lists the tests into that file, and otherwise runs them."""

from __future__ import annotations

import collections
import inspect
import os
import re
import sys
from typing import Any, Dict, Generator, List, Optional

from judge_report import RUNS_SKIPPED, TEST_FILES, TOP, Reporter, open_folder

DESTINATION = sys.argv.pop() if len(sys.argv) > 1 else None
SETTINGS_FILES = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]

try:
    import pytest
    from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks
except ImportError:
    if DESTINATION is None:
        Reporter().broken("pytest is not installed; to install it: python3 -m pip install pytest")
    sys.exit("JUDGE_MISSING pytest")


class Collection:
    """The part of the plugin that both listing and running need."""

    def __init__(self) -> None:
        self.ids: Dict[pytest.Item, str] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        # By now pytest has loaded its plugins, so it finds none among a student's files.
        open_folder()

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo is not None:
            error = call.excinfo.value
            self.fail_file(path_of(node), (error.__cause__ or error) if isinstance(error, node.CollectError) else error)

    def fail_file(self, path: str, error: BaseException) -> None:
        raise NotImplementedError

    def identify(self, items: List[pytest.Item]) -> None:
        """Numbers the cases of each function. pytest's own ids hold the parameters, which may be a student's values."""
        counts: Dict[str, int] = collections.Counter()
        for item in items:
            function = f"{path_of(item)}::{name_of(item).partition('[')[0]}"
            counts[function] += 1
            self.ids[item] = f"{function}#{counts[function]}"
            for node in item.listchain() if RUNS_SKIPPED else []:
                node.own_markers[:] = [mark for mark in node.own_markers if mark.name != "skip"]


class Lister(Collection):
    def __init__(self) -> None:
        from judge_listing import Listing

        super().__init__()
        self.listing = Listing()

    def fail_file(self, path: str, error: BaseException) -> None:
        self.listing.fail(path, error)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: List[pytest.Item]) -> None:
        self.identify(items)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            marked = [getattr(item, "cls", None), function_of(item)]
            if evaluate_skip_marks(item) is None and not any(getattr(one, "__unittest_skip__", 0) for one in marked):
                self.check_plugins(item)
                self.listing.add(self.ids[item], name_of(item), path_of(item), function_of(item))

    def check_plugins(self, item: pytest.Item) -> None:
        """Without its fixtures, or a plugin that awaits it, a test would fail for every student."""
        if not isinstance(item, pytest.Function) or "unittest" in type(item).__module__:
            return
        defined = {"request", *item._fixtureinfo.name2fixturedefs}
        for name in set(item.fixturenames) - defined:
            cause = f"{name_of(item)} needs the fixture `{name}`, which no file and no installed plugin defines"
            self.listing.fail(path_of(item), AssertionError(cause))
        plugins = " ".join(name for name, _ in item.config.pluginmanager.list_name_plugin())
        if inspect.iscoroutinefunction(item.function) and not re.search("asyncio|anyio|trio", plugins):
            self.listing.lack("pytest-asyncio")


class Runner(Collection):
    def __init__(self) -> None:
        super().__init__()
        self.reporter = Reporter()
        self.error: Optional[BaseException] = None

    def fail_file(self, path: str, error: BaseException) -> None:
        self.reporter.fail_file(path, error)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            self.reporter.load(path_of(collector))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: List[pytest.Item]) -> None:
        self.identify(items)
        items[:] = [item for item in items if self.reporter.wants(self.ids[item])]
        self.reporter.fail_absent(self.ids.values())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self.error = None
        self.reporter.start(self.ids[item])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        is_expected = report.skipped and hasattr(report, "wasxfail") and is_marked_as_failing(item)
        if self.error is None and not report.passed and not is_expected:
            self.error = error_of(report, call)
        if call.when == "teardown":
            self.reporter.end(self.error, report.capstdout + report.capstderr, function_of(item))


def is_marked_as_failing(item: pytest.Item) -> bool:
    """A submission can call `pytest.xfail` itself, so only the teacher's mark counts."""
    is_in_unittest = getattr(function_of(item), "__unittest_expecting_failure__", False)
    return bool(is_in_unittest) or evaluate_xfail_marks(item) is not None


def error_of(report: pytest.TestReport, call: pytest.CallInfo[Any]) -> BaseException:
    if call.excinfo is None:
        return AssertionError(str(report.longrepr))
    error = call.excinfo.value
    if isinstance(error, (pytest.fail.Exception, pytest.skip.Exception)):
        cause = f"the test was skipped: {error}" if report.skipped else str(error)
        return AssertionError(cause).with_traceback(error.__traceback__)
    return error


def path_of(node: Any) -> str:
    return str(node.nodeid.partition("::")[0])


def name_of(item: pytest.Item) -> str:
    function, bracket, parameters = item.nodeid.partition("::")[2].partition("[")
    return function.replace("::", ".") + bracket + parameters[:200]


def function_of(item: pytest.Item) -> object:
    return getattr(item, "function", None)


def run_pytest(plugin: Collection, paths: List[str], *options: str) -> int:
    settings = next(filter(os.path.isfile, SETTINGS_FILES), os.devnull)
    # The teacher's `addopts` would start reports, or stop at the first failure.
    fixed = ["-c", settings, "--rootdir", TOP, "--confcutdir", TOP, "-o", "addopts=", "--continue-on-collection-errors"]
    quiet = ["-q", "--tb=no", "--no-summary", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    return int(pytest.main([*fixed, *quiet, *options, *(os.path.join(TOP, path) for path in paths)], [plugin]))


def main() -> int:
    if DESTINATION is None:
        runner = Runner()
        return run_pytest(runner, list(filter(runner.reporter.cases_in, TEST_FILES)))
    lister = Lister()
    status = run_pytest(lister, TEST_FILES, "--collect-only")
    lister.listing.save(DESTINATION)
    return 0 if status == pytest.ExitCode.NO_TESTS_COLLECTED else status


if __name__ == "__main__":
    exit_status = main()
    sys.stderr.flush()
    # A thread that a submission has left running must not keep the process alive.
    os._exit(exit_status)
