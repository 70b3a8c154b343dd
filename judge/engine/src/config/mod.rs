//! config.

mod file;
mod isolation;
mod language;
mod options;
mod settings;

pub(crate) use self::file::CacheSettings;
pub use self::file::Config;
pub use self::isolation::confinement;
pub(crate) use self::isolation::{is_acceptable, remedy, strongest_runner, try_tier};
pub use self::language::LanguageSummary;
pub(crate) use self::language::{Conventions, Language, placeholders};
pub use self::options::{Options, Selection};
pub(crate) use self::settings::{Format, LimitChanges, Pattern, SETTINGS_LIMIT, Text, expand_home};
