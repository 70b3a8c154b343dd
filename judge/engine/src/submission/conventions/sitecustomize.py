"""Runs before a submission in Python that has modules in several folders, or that starts other processes.

No confinement allows a socket that listens, so `multiprocessing` is changed where it would need one.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

# Importing these would cost every run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

# These come last, so that a student's draft cannot hide a module of the standard library.
sys.path.extend(filter(None, os.environ.get("JUDGE_IMPORT_PATH", "").split(":")))


def start_by_forking(context: ModuleType) -> None:
    """Python 3.14 starts processes through a server, unless it is told otherwise."""
    context._default_context._default_context = context._concrete_contexts["fork"]


def connect_by_pipes(connection: Any) -> None:
    """A `Manager` listens on a named pipe, on which each client sends the name of its own two pipes."""
    import tempfile

    name_bytes = 32

    def pipe(name: str) -> str:
        return os.path.join(tempfile.gettempdir(), "pipe-" + "".join(filter(str.isalnum, name))[-100:])

    class Pair(connection.Connection):  # type: ignore[misc]
        def __init__(self, reader: int, writer: int) -> None:
            super().__init__(reader)
            self.writer = connection.Connection(writer, readable=False)

        def _send(self, data: bytes) -> None:
            self.writer._send(data)

        def _close(self) -> None:
            super()._close()
            self.writer.close()

    class Listener:
        def __init__(self, address: str, family: str, backlog: int = 1) -> None:
            self._address = address
            self._last_accepted = None
            os.mkfifo(pipe(address))
            self.requests = os.open(pipe(address), os.O_RDWR)

        def accept(self) -> Pair:
            name = os.read(self.requests, name_bytes).decode()
            return Pair(os.open(pipe(name + "up"), os.O_RDONLY), os.open(pipe(name + "down"), os.O_WRONLY))

        def close(self) -> None:
            os.close(self.requests)

    def client(address: str) -> Pair:
        name = os.urandom(name_bytes // 2).hex()
        up = pipe(name + "up")
        down = pipe(name + "down")
        # This fails at once if nobody listens any more.
        with open(os.open(pipe(address), os.O_WRONLY | os.O_NONBLOCK), "wb") as requests:
            os.mkfifo(up)
            os.mkfifo(down)
            requests.write(name.encode())
        writer = os.open(up, os.O_WRONLY)
        pair = Pair(os.open(down, os.O_RDONLY), writer)
        os.unlink(up)
        os.unlink(down)
        return pair

    connection.SocketListener = Listener
    connection.SocketClient = client


CHANGES = {"multiprocessing.context": start_by_forking, "multiprocessing.connection": connect_by_pipes}


class ChangingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        CHANGES[self.name](module)


class ChangingFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in CHANGES else None
        if spec and spec.origin:
            spec.loader = ChangingLoader(name, spec.origin)
        return spec


sys.meta_path.insert(0, ChangingFinder)
