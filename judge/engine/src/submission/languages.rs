//! Says in which languages a submission's program is looked for. Files in any other language are only data.

use std::collections::BTreeMap;

use super::files::check_sources;
use super::project::{belongs_to, language_of};
use crate::config::{Config, Language, Options};
use crate::hash::Tree;
use crate::ignored::may_be_source;
use crate::paths::has_ending;
use crate::problem::Problem;

/// How strongly a file in some language suggests that it is the program, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Usable,
    /// A missing compiler must be reported, rather than the `run.sh` beside the program be judged.
    Absent,
    Auxiliary,
    NotTaken,
}

/// The language that the `options` name, or else all languages.
pub(super) fn allowed<'a>(config: &'a Config, options: &Options) -> Vec<&'a Language> {
    match &options.language {
        Some(name) => config.language(name).into_iter().collect(),
        None => config.languages.iter().collect(),
    }
}

/// Whether a file of this name is a source or a header in any language, even one that is not installed.
pub fn is_in_any_language(config: &Config, name: &str) -> bool {
    config.languages.iter().any(|language| belongs_to(language, name))
}

/// Whether a file of this name is a source or a header, whatever lies beside it.
pub fn is_surely_source(config: &Config, options: &Options, name: &str) -> bool {
    let is_sure = |language: &Language| options.language.is_some() || !language.is_optional();
    allowed(config, options).iter().any(|language| is_sure(language) && belongs_to(language, name))
}

/// The languages that count for these files. An optional one counts only if no file has a stronger [`Claim`] than its
/// own. Of two languages with the same extension, the earlier in the list gets the files.
pub(super) fn of_files<'a>(
    tree: &Tree,
    config: &'a Config,
    problem: Option<&Problem>,
    options: &Options,
) -> Result<Vec<&'a Language>, String> {
    let mut languages = allowed(config, options);
    if options.language.is_some() {
        return Ok(languages);
    }
    let is_taken = |language: &Language| problem.is_none_or(|problem| problem.takes(language));
    let is_used = |language: &Language| tree.keys().any(|name| has_ending(name, language.extensions()));
    languages.retain(|language| !language.is_optional() || is_used(language));
    languages.sort_by_cached_key(|language| (!is_taken(language), language.is_absent()));
    let claim = |language: &Language| match language {
        _ if !is_taken(language) => Claim::NotTaken,
        _ if language.is_absent() => Claim::Absent,
        _ if language.is_auxiliary() => Claim::Auxiliary,
        _ => Claim::Usable,
    };

    let mut claims = BTreeMap::new();
    let mut excess = None;
    for language in used_by(tree.keys(), &languages) {
        let own =
            tree.iter().filter(|(name, _)| may_be_source(name) && has_ending(name, language.extensions()));
        let sizes: Vec<u64> = own.map(|(_, bytes)| bytes.len() as u64).collect();
        match check_sources(sizes.len(), sizes.iter().sum()) {
            Err(cause) if language.is_optional() => excess = Some(cause),
            _ => _ = claims.insert(&language.id, claim(language)),
        }
    }
    // If the caller names the entry point, other files do not compete with it.
    let named = used_by(options.entry.iter().chain(&options.entries_among), &languages);
    let of_named = named.iter().filter_map(|language| claims.get(&language.id)).min();
    let Some(strongest) = of_named.or(claims.values().min()) else {
        return Err(excess.unwrap_or_else(|| no_sources(&allowed(config, options))));
    };
    let counts = |language: &Language| claims.get(&language.id).is_some_and(|claim| claim <= strongest);
    languages.retain(|language| !language.is_optional() || counts(language));
    Ok(languages)
}

/// Those of the `languages` in which any of these files is a source.
fn used_by<'n, 'a>(names: impl Iterator<Item = &'n String>, languages: &[&'a Language]) -> Vec<&'a Language> {
    let used = names.filter(|name| may_be_source(name)).filter_map(|name| language_of(languages, name));
    BTreeMap::from_iter(used.map(|language| (&language.id, language))).into_values().collect()
}

/// The message for a submission without a source.
pub(super) fn no_sources(languages: &[&Language]) -> String {
    let is_chosen = languages.len() == 1;
    let known = languages.iter().copied().filter(|language| is_chosen || !language.is_absent());
    let mut endings: Vec<String> =
        known.flat_map(Language::extensions).map(|ending| format!(".{ending}")).collect();
    endings.sort_by_key(|ending| ending.to_lowercase());
    endings.dedup();
    let advice = if is_chosen { "" } else { "; for a file with another name, give --language" };
    format!("no source file in a known language ({}){advice}", endings.join(" "))
}
