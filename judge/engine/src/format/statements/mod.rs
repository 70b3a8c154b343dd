//! The statements of all formats. They are found apart from the rest of a problem, by the names of their files.

mod dialects;
mod languages;
mod layouts;
mod library_checker;
mod samples;

pub(crate) use self::dialects::{read_statement, translated_title};
pub(crate) use self::languages::{language_name, language_tag};
pub(super) use self::layouts::find_statements;
pub(crate) use self::samples::stored_samples;
