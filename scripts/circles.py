#!/usr/bin/env python3
"""Fails if a crate's modules import each other in a circle, or a layer of the engine imports one above it.

The modules inside each folder are compared with each other, at every depth. Code under `#[cfg(test)]` is left out.
"""

import argparse
import bisect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

ROOTS = ["*/src/lib.rs", "*/src/main.rs", "judge/*/src/lib.rs", "bench/main.rs"]
ENGINE = Path("judge/engine/src/lib.rs")
# The engine's layers, top first. `internal` only re-exports. Any other module is a leaf, below all of these.
LAYERS = """compat internal samples authoring standalone run frameworks validator build submission format problem
    scoring config""".split()

TOKEN = re.compile(
    r"""(?P<comment> //[^\n]* | /\*.*?\*/ )
      | [bc]?r(?P<hashes>\#*)".*?"(?P=hashes) | "(?:\\.|[^"\\])*" | '(?:\\.[^']*|[^'\\])'
      | \w+ | :: | \.\. | \S""",
    re.DOTALL | re.VERBOSE,
)
# Attributes name functions in strings, as in `#[serde(with = "crate::units")]`.
QUOTED_PATH = re.compile(r'"(crate|super|self)(::\w+)+"')


class Import(NamedTuple):
    """A path as it is written in a `use` or in code."""

    path: list[str]
    place: str

    def __str__(self) -> str:
        return f"{self.place}: {'::'.join(self.path)}"


@dataclass(eq=False)
class Module:
    name: str
    parent: "Module | None" = None
    children: dict[str, "Module"] = field(default_factory=dict)
    # The path behind each name that a `use` brings in, and the paths that end in `*`.
    bindings: dict[str, list[str]] = field(default_factory=dict)
    globs: list[list[str]] = field(default_factory=list)
    definitions: set[str] = field(default_factory=set)
    uses: list[Import] = field(default_factory=list)
    mentions: list[Import] = field(default_factory=list)

    def lineage(self) -> list["Module"]:
        """The modules from the crate's root down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def walk(self) -> Iterator["Module"]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def __str__(self) -> str:
        return "::".join(module.name for module in self.lineage()[1:]) or "crate"


class Parser:
    """Reads the modules, `use` trees and paths of one file."""

    def __init__(self, file: Path) -> None:
        self.file = file
        text = file.read_text(encoding="utf-8")
        self.line_starts = [match.start() for match in re.finditer("(?m)^", text)]
        self.tokens = [match for match in TOKEN.finditer(text) if not match["comment"]]
        self.index = 0

    def peek(self, count: int = 1) -> str:
        return "".join(token[0] for token in self.tokens[self.index:self.index + count])

    def take(self) -> str:
        self.index += 1
        return self.tokens[self.index - 1][0]

    def accept(self, text: str, count: int = 1) -> bool:
        found = text.startswith(self.tokens[self.index][0]) and self.peek(count) == text
        self.index += count if found else 0
        return found

    def place(self) -> str:
        line = bisect.bisect(self.line_starts, self.tokens[self.index - 1].start())
        return f"{self.file}:{line}"

    def read_module(self, module: Module, folder: Path) -> None:
        depth = 0
        file = None
        while self.peek() and depth >= 0:
            if self.accept("#[cfg(test)]", 7):
                self.skip_item()
            elif self.accept("#[path=", 4):
                file = self.file.parent / self.take().strip('"')
            elif self.accept("pub(", 2):
                self.skip_item()
                self.take()
            elif self.accept("use<", 2):
                continue
            elif self.accept("use"):
                self.read_use(module, [])
            elif self.accept("mod"):
                self.read_child(module, folder, file)
                file = None
            else:
                depth += {"{": 1, "}": -1}.get(self.peek(), 0)
                self.read_code(module)

    def read_child(self, parent: Module, folder: Path, file: Path | None) -> None:
        name = self.take()
        child = parent.children[name] = Module(name, parent)
        if self.take() == "{":
            self.read_module(child, folder / name)
            return
        flat = folder / f"{name}.rs"
        file = file or (flat if flat.exists() else folder / name / "mod.rs")
        Parser(file).read_module(child, folder / name)

    def read_use(self, module: Module, prefix: list[str]) -> None:
        self.accept("::")
        if self.accept("{"):
            while not self.accept("}"):
                self.read_use(module, prefix)
                self.accept(",")
            return
        name = self.take()
        path = prefix if prefix and name in ("self", "*") else [*prefix, name]
        if self.peek() == "::":
            self.read_use(module, path)
            return
        module.uses.append(Import(path, self.place()))
        if name == "*":
            module.globs.append(path)
        else:
            module.bindings[self.take() if self.accept("as") else path[-1]] = path

    def read_code(self, module: Module) -> None:
        token = self.take()
        if token in ("fn", "struct", "enum", "trait", "type", "const", "static"):
            module.definitions.add(self.peek())
        elif token == "." and self.peek().isidentifier():
            self.take()
        elif QUOTED_PATH.fullmatch(token):
            module.mentions.append(Import(token.strip('"').split("::"), self.place()))
        elif token.isidentifier():
            path = [token]
            while self.accept("::") and self.peek().isidentifier():
                path.append(self.take())
            module.mentions.append(Import(path, self.place()))

    def skip_item(self) -> None:
        """Skips one item, statement or field, and stops before a bracket that it did not open."""
        depth = 0
        is_item = False
        while depth > 0 or self.peek() not in (")", "]", "}", ""):
            token = self.take()
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            # An item can have commas among its generics, while a comma ends a field or a variant.
            is_item |= token in ("fn", "impl", "struct", "enum", "trait", "type", "const", "static", "let")
            if depth == 0 and (token in (";", "}") or token == "," and not is_item):
                return


def resolve(importer: Module, scope: Module, path: list[str], seen: frozenset[str] = frozenset()) -> list[Module]:
    """The modules of this crate that `path`, looked up in `scope`, leads to.

    Re-exports are followed in the modules that enclose the importer. One in any other module is that module's import.
    """
    if not path or scope not in importer.lineage():
        return [scope]
    name, *rest = path
    keywords = {"crate": scope.lineage()[0], "super": scope.parent, "self": scope}
    found = []
    if start := keywords.get(name) or scope.children.get(name):
        found = resolve(importer, start, rest, seen)
    step = f"{scope}::{name}"
    # A module and a function can share a name, so the last segment may stand for both.
    if (found and rest) or step in seen:
        return found
    seen |= {step}
    if name in scope.bindings:
        return found + resolve(importer, scope, scope.bindings[name] + rest, seen)
    if name in scope.definitions:
        return found + [scope]
    for glob in scope.globs:
        for source in resolve(importer, scope, glob, seen | {f"{scope}::{glob[0]}"}):
            if name in source.definitions or name in source.bindings or name in source.children:
                found += resolve(importer, source, path, seen)
    return found


Graph = dict[Module, dict[Module, Import]]


def import_graph(root: Module, parents: bool) -> Graph:
    """Which module imports which of its siblings, with one example. A folder imports all that its files do."""
    graph: Graph = {module: {} for module in root.walk()}
    for module in root.walk():
        # A lone word in code that is also a module's name is a variable.
        code = [each for each in module.mentions if each.path[1:] or each.path[0] not in module.children]
        for each in module.uses + code:
            for target in resolve(module, module, each.path):
                ours = module.lineage()
                theirs = target.lineage()
                siblings = [(a, b) for a, b in zip(ours, theirs) if a is not b]
                if siblings:
                    graph[siblings[0][0]].setdefault(siblings[0][1], each)
                elif parents and len(ours) > len(theirs) and each.path[-1] not in (target.name, "super"):
                    graph[ours[len(theirs)]].setdefault(target, each)
                elif parents and len(ours) < len(theirs) and each in code:
                    graph[module].setdefault(theirs[len(ours)], each)
    return graph


def circles(graph: Graph) -> Iterator[str]:
    """Describes circles until none is left, by taking one import out of each."""
    remaining = {module: dict(targets) for module, targets in graph.items()}
    while circle := shortest_circle(remaining):
        steps = list(zip(circle, circle[1:]))
        lines = [f"circle: {' -> '.join(map(str, circle))}", *(f"    {graph[a][b]}" for a, b in steps)]
        yield "\n".join(lines)
        del remaining[circle[-2]][circle[-1]]


def shortest_circle(graph: Graph) -> list[Module]:
    """A shortest circle, with its first module again at the end, or an empty list."""
    routes = [[module] for module in graph]
    reached = set()
    for route in routes:
        for target in graph[route[-1]]:
            if target is route[0]:
                return [*route, target]
            if (route[0], target) not in reached:
                reached.add((route[0], target))
                routes.append([*route, target])
    return []


def upward_imports(root: Module, graph: Graph, layers: list[str]) -> Iterator[str]:
    def depth(module: Module) -> int:
        return layers.index(module.name) if module.name in layers else len(layers)

    for module in root.children.values():
        for target, example in graph[module].items():
            if depth(target) < depth(module):
                yield f"upward import: {module} -> {target}\n    {example}"


def check(root_file: Path, layers: list[str], parents: bool = False) -> list[str]:
    """All that is wrong with the crate that starts at `root_file`."""
    root = Module("crate")
    Parser(root_file).read_module(root, root_file.parent)
    graph = import_graph(root, parents)
    return [*upward_imports(root, graph, layers), *circles(graph)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crate", nargs="?", default="", help="check only the crates whose path has this in it")
    parser.add_argument("--parents", action="store_true", help="also find circles between a mod.rs and its children")
    arguments = parser.parse_args()
    roots = [file for pattern in ROOTS for file in sorted(Path().glob(pattern)) if arguments.crate in str(file)]
    if not roots:
        parser.error("found no crate: run this in the repository's top folder")
    failed = False
    for root in roots:
        faults = check(root, LAYERS if root == ENGINE else [], arguments.parents)
        print(f"{root.parent}: {len(faults)} to mend" if faults else f"{root.parent}: ok", *faults, sep="\n")
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
