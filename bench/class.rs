//! A class of cube hand-ins.

use std::fs;
use std::path::Path;

use crate::support::Fallible;

/// Of every twenty hand-ins, this many are each of these examples.
const MIX: [(usize, &str); 4] =
    [(12, "AC/solve.c"), (4, "PA/one_move.c"), (3, "WA/backwards.c"), (1, "CE/missing_semicolon.c")];

/// Writes `class/N/solve.c`, and gives the sources. No two are the same, so each is compiled and run.
pub(crate) fn write_class(folder: &Path, size: usize) -> Fallible<Vec<String>> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../problems/cube/submissions");
    let write = |(student, example): (usize, &str)| {
        let source = format!("int student = {student};\n{}", fs::read_to_string(examples.join(example))?);
        fs::create_dir_all(folder.join(format!("class/{student}")))?;
        fs::write(folder.join(format!("class/{student}/solve.c")), &source)?;
        Ok(source)
    };
    MIX.iter()
        .flat_map(|&(times, name)| std::iter::repeat_n(name, times))
        .cycle()
        .take(size)
        .enumerate()
        .map(write)
        .collect()
}
