//! The settings that belong to no problem: those of `config.toml`, and those that a caller chooses for one command.
//!
//! `file` loads a [`Config`], in which each `language` is one table. `options` holds the caller's choices, and
//! `isolation` picks the tier of confinement from both. `settings` has what all settings files share, a problem's too.

mod file;
mod isolation;
mod language;
mod options;
mod settings;

pub(crate) use self::file::CacheSettings;
pub use self::file::Config;
pub use self::isolation::{confinement, restore_temporary_folder};
pub(crate) use self::isolation::{is_acceptable, remedy, strongest_runner, try_tier};
pub use self::language::LanguageSummary;
pub(crate) use self::language::{Conventions, Language, placeholders};
pub use self::options::{Options, Selection};
pub(crate) use self::settings::{Format, LimitChanges, Pattern, SETTINGS_LIMIT, Text, expand_home};
