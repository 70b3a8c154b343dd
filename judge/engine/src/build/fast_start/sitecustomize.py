"""Turns an interpreter that is starting up into a warm process, which forks a child for each run.

Python imports this file before it looks at the program. Each child returns from that import, so the interpreter itself
runs the program, with no frame of ours below it. The sandbox's `supervisor/warm_protocol.rs` has the protocol.
"""

import atexit
import gc
import os
import sys

# Importing these would cost every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

FLAGS = os.O_RDWR | os.O_EXCL
# To look through more new objects than this would take longer than the interpreter's own exit.
MOST_BLOCKS = 50_000
# The instruction with which a module ends.
RETURN = compile("", "", "exec").co_code[-2]


def hide_this_file() -> None:
    """Gives the process the search path and the variables of a fresh start."""
    folder, _, others = os.environ.pop("PYTHONPATH").partition(":")
    if others:
        os.environ["PYTHONPATH"] = others
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del sys.modules[__name__]


def preload(modules: "list[str]") -> None:
    """Imports the standard modules that the program starts with, unless one of its files could replace any."""
    standard = getattr(sys, "stdlib_module_names", None)
    if not modules or not standard:
        return
    own = {name.partition(".")[0] for name in os.listdir(os.path.dirname(sys.argv[0]) or ".")}
    # The module `copy` looks for Jython's package `org`.
    if own.isdisjoint(standard) and "org" not in own:
        for module in modules:
            __import__(module)


def run_other_sitecustomize() -> "ImportError | None":
    """Imports the file that this one has hidden, and returns the error if there is none."""
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
        return error.with_traceback(None)
    return None


def calls_back(reference: "Any") -> bool:
    """`isinstance` leaves weak references in the caches of abstract classes, whose callback only tidies those up."""
    callback = reference.__callback__
    return callback is not None and getattr(callback, "__qualname__", "") != "ReferenceType._destroy"


class QuickExit:
    """Skips the teardown of the interpreter where no program can tell, since it costs more than all the rest of a run.

    `atexit` drops its reference after the last exit handler, which is the moment for that.
    """

    def __init__(self, main_frames: "list[FrameType]") -> None:
        self.main_frames = main_frames
        self.streams = (sys.stdout, sys.stderr)
        self.blocks = sys.getallocatedblocks()

    def __del__(self) -> None:
        # A program can clear the exit handlers while it runs.
        is_exiting = sys._getframe().f_back is None
        if not is_exiting or self.needs_teardown():
            gc.unfreeze()
        elif self.has_succeeded() and self.has_flushed():
            os._exit(0)

    def needs_teardown(self) -> bool:
        """Whether an object of the program's may still do something, such as a file that was never closed."""
        if sys.getallocatedblocks() - self.blocks > MOST_BLOCKS:
            return True
        objects = gc.get_objects()
        for kind in set(map(type, objects)) - {QuickExit}:
            # A library in C may hold output in buffers of its own.
            if hasattr(kind, "__del__") or kind.__name__ == "ExtensionFileLoader":
                return True
            if hasattr(kind, "__callback__") and any(calls_back(own) for own in objects if type(own) is kind):
                return True
        return False

    def has_succeeded(self) -> bool:
        """Whether the program has run to its end. The status of any other end is known only to the interpreter."""
        return any(frame.f_code.co_code[frame.f_lasti] == RETURN for frame in self.main_frames)

    def has_flushed(self) -> bool:
        try:
            for usual, current in zip(self.streams, (sys.stdout, sys.stderr)):
                if usual is not current:
                    return False
                usual.flush()
        except Exception:
            return False
        return True


def catch_main_frame(frames: "list[FrameType]") -> None:
    """Traces calls only until the program starts, and adds its frame to the list."""
    main = vars(sys.modules["__main__"])

    def trace(frame: "FrameType", event: str, argument: object) -> None:
        if frame.f_globals is main:
            sys.settrace(None)
            frames.append(frame)

    if sys.gettrace() is None:
        sys.settrace(trace)


def prepare_to_wait() -> None:
    """PyPy imports modules for its first `wait4`. That must happen before the program's folders are searched."""
    try:
        os.wait4(-1, os.WNOHANG)
    except ChildProcessError:
        pass


def report(status: int, usage: "resource.struct_rusage") -> None:
    microseconds = round((usage.ru_utime + usage.ru_stime) * 1e6)
    try:
        os.open("/dev/judge/report/%d/%d/%d" % (status, microseconds, usage.ru_maxrss), FLAGS)
    except FileNotFoundError:
        pass


def fork_for_each_run() -> None:
    """Returns only in a child."""
    sys.stdout.flush()
    sys.stderr.flush()
    os.chdir("/")
    os.closerange(0, 3)
    main_frames: "list[FrameType]" = []
    is_cpython = sys.implementation.name == "cpython"
    if is_cpython:
        atexit.register(id, QuickExit(main_frames))
        # The collector then leaves the older objects alone, and so does not make a child copy their pages.
        gc.freeze()
    report(0, resource.getrusage(resource.RUSAGE_SELF))
    while True:
        child = os.fork()
        if child == 0:
            break
        report(*os.wait4(child, 0)[1:])
    if is_cpython:
        catch_main_frame(main_frames)


def take_job() -> None:
    os.setsid()
    job = os.open("/dev/judge/job", FLAGS)
    folder, *words, _ = os.pread(job, os.lseek(job, 0, os.SEEK_END), 0).split(b"\0")
    os.close(job)
    os.chdir(folder)
    arguments = list(map(os.fsdecode, words))
    sys.argv += arguments
    getattr(sys, "orig_argv", []).extend(arguments)


try:
    if not hasattr(os, "register_at_fork"):
        raise RuntimeError("before Python 3.7, the children would all draw the same random numbers")
    hide_this_file()
    preload(os.environ.pop("JUDGE_PRELOAD").split())
    expected = set(sys.modules)
    import resource
    prepare_to_wait()
    unexpected = set(sys.modules) - expected
    missing = run_other_sitecustomize()
    fork_for_each_run()
    take_job()
    for name in unexpected:
        del sys.modules[name]
except BaseException as failure:
    # The interpreter would go on after an error here, and the program must never run in the warm process.
    try:
        os.write(2, repr(failure).encode())
    finally:
        os._exit(1)
if missing:
    raise missing
