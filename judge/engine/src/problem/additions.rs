//! The sources that a problem adds to a submission. They are read once, so that all submissions get the same.

use std::collections::BTreeMap;

use super::model::Problem;
use super::program::read_tree;
use crate::config::{Language, SETTINGS_LIMIT};
use crate::error::Error;
use crate::hash::{Key, Tree};
use crate::location::Location;

pub(crate) struct Additions {
    /// By language.
    harnesses: BTreeMap<String, String>,
    /// By the name of their folder: a language, or `default`.
    included: Vec<(String, Tree)>,
}

impl Problem {
    /// The source that completes a function-only submission called `file` in `language`.
    pub fn harness_source(&self, language: &str, file: &str) -> Result<String, Error> {
        let harnesses = &self.additions()?.harnesses;
        let text = harnesses.get(language).ok_or_else(|| {
            let known: Vec<&str> = harnesses.keys().map(String::as_str).collect();
            let others =
                if known.is_empty() { String::new() } else { format!(", only for {}", known.join(" and ")) };
            Error::Request(format!("{} has no harness for `{language}`{others}", self.id))
        })?;
        Ok(text.replace("{{file}}", file))
    }

    /// The files that are added to a submission in `language`.
    pub(crate) fn included(&self, language: &Language) -> Result<Tree, Error> {
        let folders = &self.additions()?.included;
        let own = folders.iter().find(|(name, _)| language.is_called(name));
        let folder = own.or_else(|| folders.iter().find(|(name, _)| name == "default"));
        Ok(folder.map(|(_, tree)| tree.clone()).unwrap_or_default())
    }

    /// Adds all that the problem asks of a submission or adds to it.
    pub(crate) fn add_terms_to(&self, key: &mut Key) -> Result<(), Error> {
        let Self { languages, code_limit, language_limits, compile_limits, harnesses, .. } = self;
        let additions = self.additions()?;
        key.add(format!(
            "{languages:?} {code_limit:?} {language_limits:?} {compile_limits:?} {:?}",
            self.whole_programs
        ));
        for ((language, text), harness) in additions.harnesses.iter().zip(harnesses.values()) {
            key.add(language).add(text).add(harness.function.0.as_str());
        }
        additions.included.iter().fold(key, |key, (name, tree)| key.add(name).add_tree(tree));
        Ok(())
    }

    fn additions(&self) -> Result<&Additions, Error> {
        let read = || {
            let mut additions = Additions { harnesses: BTreeMap::new(), included: Vec::new() };
            for (language, harness) in &self.harnesses {
                let text = self.folder.join(harness.file.get_ref()).read(SETTINGS_LIMIT)?.into_string()?;
                additions.harnesses.insert(language.clone(), text);
            }
            for folder in self.includes.as_ref().map(Location::entries).transpose()?.unwrap_or_default() {
                additions.included.push((folder.name(), read_tree(&folder, &self.constants)?));
            }
            Ok(additions)
        };
        self.additions.get_or_init(read).as_ref().map_err(Error::clone)
    }
}
