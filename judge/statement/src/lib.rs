//! Converts statements from LaTeX to Markdown, and from Markdown to HTML with MathML.
//!
//! A statement may be a stranger's text. So this crate opens no file, and asks its caller for each one that a
//! statement names. Its HTML has only elements and attributes from fixed lists, and its work has the limits in
//! `limits.rs`. What it cannot convert stays readable, and comes with a warning.
//!
//! `tex` reads TeX's syntax, both for `latex`, which writes Markdown, and for `formula`, which writes MathML.
//!
//! The crate only joins the judge's other crates, and may change in any release.

mod dollars;
mod formula;
mod html;
mod latex;
mod limits;
mod markdown;
mod samples;
mod tag;
mod tex;
mod warnings;

pub use self::dollars::tighten_formulas;
pub use self::html::{Flavor, Target, to_html};
pub use self::latex::to_markdown;
pub use self::limits::Refusal;
pub use self::markdown::{code_block, escape};
pub use self::samples::{NEXT_SAMPLE, Sample, has_sample_blocks, place_samples};
pub use self::warnings::Converted;
