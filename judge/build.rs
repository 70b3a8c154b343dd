//! Lists the bundled problems, their test data and the templates for `include_bytes!`, so that the binary needs no checkout.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..").canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut list = String::from("&[\n");
    // The files that lie beside a `problem.toml`, and those in the groups' folders.
    for (top, depth) in [("problems", 2), ("testdata", 3)] {
        println!("cargo::rerun-if-changed={}", root.join(top).display());
        for entry in WalkDir::new(root.join(top)).min_depth(depth).max_depth(depth).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() && (top == "testdata" || path.with_file_name("problem.toml").is_file()) {
                writeln!(list, "({:?}, include_bytes!({path:?})),", path.strip_prefix(&root)?)?;
            }
        }
    }
    fs::write(out.join("bundle.rs"), list + "]")?;

    let templates = root.join("judge/templates");
    let mut list = String::from("&[\n");
    println!("cargo::rerun-if-changed={}", templates.display());
    for entry in WalkDir::new(&templates).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            writeln!(list, "({:?}, include_bytes!({path:?})),", path.strip_prefix(&templates)?)?;
        }
    }
    fs::write(out.join("templates.rs"), list + "]")?;
    Ok(())
}
