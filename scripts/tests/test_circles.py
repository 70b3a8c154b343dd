"""Tests of `circles.py`. Run them in `scripts/` with `python3 -m unittest discover tests`."""

import tempfile
import unittest
from pathlib import Path

from circles import check

TWO = "mod a; mod b;"
B_USES_A = "use crate::a::A; pub struct B;"
CIRCLE = ["circle: a -> b -> a"]


def faults(files: dict[str, str], layers: list[str] | None = None, parents: bool = False) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            file = Path(folder, f"{name}.rs")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return [fault.replace(f"{folder}/", "") for fault in check(Path(folder, "lib.rs"), layers or [], parents)]


def headings(found: list[str]) -> list[str]:
    return [fault.splitlines()[0] for fault in found]


class Circles(unittest.TestCase):
    def test_a_circle_is_named_with_an_import_for_each_step(self) -> None:
        files = {"lib": "mod a; mod b; mod c;", "a": "use crate::b::B;", "b": "\nuse super::c;", "c": B_USES_A}
        expected = "circle: a -> b -> c -> a\n    a.rs:1: crate::b::B\n    b.rs:2: super::c\n    c.rs:1: crate::a::A"
        self.assertEqual(faults(files), [expected])

    def test_every_way_to_import_counts(self) -> None:
        for code in [
            "use crate::{a::A, b::{self as other, B}};",
            "pub(crate) use super::b::*;",
            "fn f() { crate::b::g::<u8>() }",
            "fn f() { 0..self::super::b::END }",
            "fn f() { use crate::b::B; }",
            "use crate::Renamed;",
            "fn f(_: crate::Renamed) {}",
            "use super::*; fn f(_: Renamed) {}",
            '#[serde(with = "crate::b")] struct A;',
            "mod inner { use super::super::b::B; }",
            "fn f<'a>(_: &'a str) { ('\"', '{', crate::b::B, '\"') }",
            "#[cfg(test)] mod tests { fn f() {} } use crate::b::B;",
            "struct A { #[cfg(test)] x: u8, y: crate::b::B }",
        ]:
            with self.subTest(code):
                files = {"lib": f"{TWO} pub use b::B as Renamed;", "a": code, "b": B_USES_A}
                self.assertEqual(headings(faults(files)), CIRCLE)

    def test_a_glob_in_the_root_is_followed(self) -> None:
        files = {"lib": f"{TWO} pub use b::*;", "a": "use crate::B;", "b": B_USES_A}
        self.assertEqual(headings(faults(files)), CIRCLE)

    def test_what_is_no_import_does_not_count(self) -> None:
        for code in [
            "/// See [`crate::b::B`].\n/* crate::b::B */ struct A;",
            'const A: [&str; 2] = ["use crate::b::B;", r#"" crate::b::B ""#];',
            "#[cfg(test)] mod tests { use crate::b::B; }",
            "#[cfg(test)] mod in_a_missing_file;",
            "#[cfg(test)] use crate::{a::A, b::B};",
            "#[cfg(test)] pub(crate) fn f<X, Y>() -> Result<X, Y> { crate::b::g() }",
            "use other::b::B; fn f(b: u8) { b }",
        ]:
            with self.subTest(code):
                self.assertEqual(faults({"lib": TWO, "a": code, "b": B_USES_A}), [])

    def test_siblings_are_checked_at_every_depth(self) -> None:
        files = {
            "lib": "mod x;",
            "x/mod": "mod y;",
            "x/y": f"{TWO} pub use b::B;",
            "x/y/a": "use super::B;",
            "x/y/b": "use crate::x::y::a::A;",
        }
        self.assertEqual(headings(faults(files)), ["circle: x::y::a -> x::y::b -> x::y::a"])

    def test_a_folder_imports_what_its_files_do(self) -> None:
        files = {"lib": TWO, "a/mod": "mod inner;", "a/inner": "use crate::b::B;", "b": B_USES_A}
        self.assertEqual(headings(faults(files)), CIRCLE)

    def test_a_parent_may_re_export_a_child_that_imports_it_but_not_use_it(self) -> None:
        parent = "mod child; pub use child::Child; struct Shared;"
        files = {"lib": "mod a;", "a/mod": parent, "a/child": "use super::Shared;"}
        self.assertEqual(faults(files, parents=True), [])
        files["a/mod"] += "fn f(_: Child) {}"
        self.assertEqual(headings(faults(files, parents=True)), ["circle: a -> a::child -> a"])


class Layers(unittest.TestCase):
    def test_an_import_must_lead_down(self) -> None:
        files = {"lib": TWO, "a": "", "b": B_USES_A}
        self.assertEqual(faults(files, ["b", "a"]), [])
        self.assertEqual(faults(files, ["a", "b"]), ["upward import: b -> a\n    b.rs:1: crate::a::A"])

    def test_a_leaf_imports_only_leaves(self) -> None:
        files = {"lib": TWO, "a": "", "b": B_USES_A}
        self.assertEqual(faults(files, ["top"]), [])
        self.assertEqual(headings(faults(files, ["a"])), ["upward import: b -> a"])
