//! `config.toml`: confinement, default limits, the cache and languages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Isolation, Limits};
use serde::Deserialize;

use super::language::Language;
use super::settings::{Format, LimitChanges, SETTINGS_LIMIT, Text};
use crate::error::{Error, Result};
use crate::text::Document;

const DEFAULTS: &str = include_str!("../../../../config.toml");

/// The built-in settings, with the user's changes.
#[derive(Debug)]
pub struct Config {
    /// If it is not set, the strongest tier that works is used.
    pub(crate) isolation: Option<Isolation>,
    /// Whether programs and compilers may be spared their runtime's start-up.
    pub(crate) starts_fast: bool,
    pub(crate) cache: CacheSettings,
    pub(crate) limits: Limits,
    pub(crate) compile_limits: Limits,
    /// A run without a problem may ask for this much.
    pub(crate) run_limits: Limits,
    pub(crate) languages: Vec<Language>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    #[serde(rename = "format")]
    _format: Format,
    isolation: Option<Isolation>,
    fast_start: Option<bool>,
    cache: CacheSettings,
    limits: LimitChanges,
    compile_limits: LimitChanges,
    run_limits: LimitChanges,
    languages: BTreeMap<String, Language>,
}

/// The `[cache]` table.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CacheSettings {
    pub(crate) folder: Option<PathBuf>,
    #[serde(default, deserialize_with = "super::settings::size_or_zero")]
    pub(crate) size: Option<ByteSize>,
}

impl Config {
    /// The defaults, changed by the file at `path` if one is given.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let limits = Limits::new(Duration::ZERO, ByteSize(0), ByteSize(0));
        let cache = CacheSettings::default();
        let mut config = Self {
            isolation: None,
            starts_fast: false,
            cache,
            limits,
            compile_limits: limits,
            run_limits: limits,
            languages: vec![],
        };
        config.apply("the built-in config.toml", DEFAULTS)?;
        if let Some(path) = path {
            let text = Document::open_up_to(path, SETTINGS_LIMIT)?.into_string()?;
            config.apply(&path.display().to_string(), &text)?;
        }
        Ok(config)
    }

    pub(crate) fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Config> =
            LazyLock::new(|| Config::load(None).expect("the defaults are valid"));
        &BUILT_IN
    }

    fn apply(&mut self, name: &str, text: &str) -> Result<()> {
        let file: ConfigFile = Text::new(name, text.to_owned()).toml()?;
        self.isolation = file.isolation.or(self.isolation);
        self.starts_fast = file.fast_start.unwrap_or(self.starts_fast);
        self.cache.folder = file.cache.folder.or(self.cache.folder.take());
        self.cache.size = file.cache.size.or(self.cache.size);
        self.limits = file.limits.applied_to(self.limits);
        self.compile_limits = file.compile_limits.applied_to(self.compile_limits);
        self.run_limits = file.run_limits.applied_to(self.run_limits);
        for (id, table) in &file.languages {
            self.make_way_for(id, table);
        }
        for (id, changes) in file.languages {
            let known = self.languages.iter().position(|language| language.id == id);
            let base = known.map(|index| self.languages.remove(index)).unwrap_or_default();
            let language = changes.over(&id, base);
            language.check().map_err(|cause| Error::file(name, format!("[languages.{id}] {cause}")))?;
            // A new language goes first, so that it wins an extension that a built-in one has too.
            self.languages.insert(known.unwrap_or(0), language);
        }
        // An optional language takes no extension from another, so `.py` is PyPy's only on request.
        self.languages.sort_by_key(Language::is_optional);
        Ok(())
    }

    /// A table that defines a language of its own replaces the optional ones with which it has a name or an ending in
    /// common. It takes none of their keys, which need not fit its commands. An ending that belongs to a usual language
    /// does not count: `.py` belongs to Python, so a table for `.py` does not replace PyPy.
    fn make_way_for(&mut self, id: &str, table: &Language) {
        let changes_usual = self.languages.iter().any(|known| known.id == id && !known.is_optional());
        if !changes_usual && !table.extensions().is_empty() {
            let usual = self.languages.iter().filter(|known| !known.is_optional());
            let taken = Vec::from_iter(usual.flat_map(Language::extensions).cloned());
            self.languages.retain(|known| !known.is_optional() || !table.overlaps(id, known, &taken));
        }
    }

    /// The language with this id, name or alias, in any case. Of several, one that is installed is preferred.
    pub(crate) fn language(&self, name: &str) -> Result<&Language> {
        let called = self.languages.iter().filter(|language| language.is_called(name));
        called.min_by_key(|language| (language.is_absent(), language.id != name)).ok_or_else(|| {
            let mut ids: Vec<&str> = self.languages.iter().map(|language| language.id.as_str()).collect();
            ids.sort_unstable();
            Error::unknown("language", name, &ids)
        })
    }
}
