//! Reads `problem.yaml`.

use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Limits;

use super::domjudge;
use super::keys::UnknownKeys;
use super::yaml::Entry;
use crate::config::LimitChanges;
use crate::error::{self, Result};
use crate::problem::{Problem, Timing};

#[rustfmt::skip]
mod keys {
    pub(super) const COMMON: &[&str] =
        &["problem_format_version", "type", "name", "uuid", "source", "license", "rights_owner", "keywords", "limits"];
    /// BAPCtools adds these.
    pub(super) const EXTENSIONS: &[&str] = &["verified", "comment", "ans_is_output"];
    pub(super) const LEGACY: &[&str] = &["author", "source_url", "validation", "validator_flags", "grading", "scoring"];
    pub(super) const MODERN: &[&str] =
        &["version", "credits", "languages", "allow_file_writing", "embargo_until", "embargo-until", "constants"];
    pub(super) const LIMITS: &[&str] = &[
        "memory", "output", "code", "compilation_time", "compilation_memory", "validation_time", "validation_memory",
        "validation_output", "time_limit", "validation_passes", "generator_time", "visualizer_time",
    ];
    pub(super) const LEGACY_LIMITS: &[&str] = &["time_multiplier", "time_safety_margin"];
    pub(super) const MODERN_LIMITS: &[&str] = &["time_multipliers", "time_resolution"];
    /// Before the version that is called legacy, these stood in `problem.yaml` and held for every group.
    pub(super) const EARLY_GRADING: &[&str] = &["on_reject", "accept_score", "reject_score", "range"];
}

const DAY: f64 = 24.0 * 3600.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Legacy,
    /// The draft changed over two years from nearly `Legacy` to nearly `Modern`, so the keys of both are read.
    Draft,
    Modern,
}

/// The settings on which the reading of the rest of the package depends.
pub(super) struct Metadata<'y> {
    pub(super) version: Version,
    pub(super) is_scoring: bool,
    pub(super) is_interactive: bool,
    /// Whether it has a legacy validator that gives each test its score.
    pub(super) has_scorer: bool,
    /// The key that says whether there is a validator, and whether there must be one.
    pub(super) validation: Option<(Entry<'y>, bool)>,
    pub(super) validator_flags: Option<Entry<'y>>,
    pub(super) validation_limits: Limits,
    pub(super) grading: Option<Entry<'y>>,
    pub(super) domjudge: domjudge::Settings,
    pub(super) unknown_keys: UnknownKeys,
}

impl Version {
    /// Picks the lists of keys that this version of the format has.
    pub(super) fn pick<'k>(
        self,
        common: &'k [&str],
        legacy: &'k [&str],
        modern: &'k [&str],
    ) -> [&'k [&'k str]; 3] {
        [
            common,
            if self == Self::Modern { &[] } else { legacy },
            if self == Self::Legacy { &[] } else { modern },
        ]
    }
}

impl<'y> Metadata<'y> {
    /// Also sets the rules and limits of `problem`.
    pub(super) fn read(top: Entry<'y>, domjudge: domjudge::Settings, problem: &mut Problem) -> Result<Self> {
        use Version::{Draft, Legacy, Modern};
        let versions = [
            ("legacy", Legacy),
            ("legacy-icpc", Legacy),
            ("2023-07-draft", Draft),
            ("2023-07", Draft),
            ("2025-09", Modern),
        ];
        let version = top.get("problem_format_version").map_or(Ok(Legacy), |key| key.choice(&versions))?;
        let unknown_keys = UnknownKeys::default();
        // DOMjudge and BAPCtools took up the newer keys and values in packages that state no version.
        let legacy_keys = if version == Modern { &[] } else { keys::LEGACY };
        unknown_keys.check(top, &[keys::COMMON, legacy_keys, keys::MODERN, keys::EXTENSIONS])?;

        let kinds = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
        let kinds = known_words(top.get("type"), &kinds)?;
        let ways = ["default", "custom", "score", "interactive", "scoring", "multipass", "multi-pass"];
        let ways = known_words(top.get("validation"), &ways)?;
        let is = |word: &str| kinds.iter().chain(&ways).any(|given| given == word);
        let is_interactive = is("interactive") || domjudge.names_interactor();
        let has_passes = is("multi-pass") || is("multipass");
        let type_error = |cause: &str| Err(top.any_of(&["type", "validation"]).unwrap_or(top).error(cause));
        if is("submit-answer") {
            return type_error("submit-answer problems are not supported");
        } else if is("pass-fail") && is("scoring") {
            return type_error("a problem is either pass-fail or scoring");
        } else if is("score") && !is("scoring") {
            return type_error("a validator that gives scores needs `type: scoring`");
        }
        let validation = match top.get("validation") {
            Some(key) => Some((key, is("custom") || is_interactive || has_passes)),
            None => top.get("type").filter(|_| is_interactive || has_passes).map(|key| (key, true)),
        };

        if let Some(name) = &domjudge.name {
            problem.title.clone_from(name);
        }
        let grading = top.any_of(&["grading", "scoring"]);
        if let Some(grading) = grading {
            unknown_keys.check(grading, &[&["objective", "show_test_data_groups"], keys::EARLY_GRADING])?;
            let objective = grading.get("objective");
            problem.minimizes =
                objective.map_or(Ok(false), |key| key.choice(&[("max", false), ("min", true)]))?;
        }
        let limits = top.get("limits");
        if let Some(limits) = limits {
            unknown_keys
                .check(limits, &version.pick(keys::LIMITS, keys::LEGACY_LIMITS, keys::MODERN_LIMITS))?;
        }
        problem.limits.run.time = domjudge.time_limit;
        read_rules(top, problem)?;
        let allows_writing = top.get("allow_file_writing").map_or(Ok(version != Modern), Entry::flag)?;
        problem.submissions.is_read_only = !allows_writing;
        problem.validation.shows_submission = version == Modern;
        Ok(Self {
            version,
            is_scoring: is("scoring"),
            is_interactive,
            has_scorer: is("score") || ways.iter().any(|way| way == "scoring"),
            validation,
            validator_flags: top.get("validator_flags"),
            validation_limits: read_limits(limits, version, has_passes, problem)?,
            grading,
            domjudge,
            unknown_keys,
        })
    }
}

/// The words of a key, or the keys of a table that are true.
fn known_words(key: Option<Entry>, known: &[&str]) -> Result<Vec<String>> {
    let Some(key) = key else { return Ok(Vec::new()) };
    let flags = || key.entries().map(|flags| flags.into_iter().filter(|flag| flag.flag().unwrap_or(true)));
    let words =
        if key.is_table() { flags()?.map(|flag| flag.key.to_owned()).collect() } else { key.words()? };
    match words.iter().find(|word| !known.contains(&word.as_str())) {
        Some(word) => Err(key.error(error::unknown("value", word, known))),
        None => Ok(words),
    }
}

fn read_rules(top: Entry, problem: &mut Problem) -> Result<()> {
    if let Some(name) = top.get("name") {
        let first = || name.entries().ok()?.first().copied();
        problem.title = name.get("en").or_else(first).unwrap_or(name).text()?.to_owned();
    }
    problem.submissions.languages = top.get("languages").map(Entry::words).transpose()?.unwrap_or_default();
    problem.submissions.languages.retain(|language| language != "all");
    for constant in top.get("constants").map(Entry::entries).transpose()?.unwrap_or_default() {
        let name = constant.key;
        let values = &mut problem.constants.values;
        let value = constant.get("value").unwrap_or(constant).text()?;
        values.extend([name.to_owned(), format!("{name}.value")].map(|name| (name, value.to_owned())));
        for variant in constant.entries().unwrap_or_default() {
            values.insert(format!("{name}.{}", variant.key), variant.text()?.to_owned());
        }
    }
    Ok(())
}

/// Sets the limits of `problem`, and returns those of its validator.
fn read_limits(
    table: Option<Entry>,
    version: Version,
    has_passes: bool,
    problem: &mut Problem,
) -> Result<Limits> {
    let get = |key: &str| table.and_then(|table| table.get(key));
    let time =
        |key: &str| get(key).map(|key| key.number(0.001, DAY).map(Duration::from_secs_f64)).transpose();
    let size = |key: &str, unit: u64| {
        let number = get(key).map(|key| key.number(1.0, f64::from(1 << 20))).transpose();
        number.map(|number| number.map(|number| ByteSize((number * unit as f64) as u64)))
    };
    let mib = |key: &str, usual: u64| size(key, 1 << 20).map(|size| size.unwrap_or(ByteSize::mib(usual)));

    let memory = Some(mib("memory", 2048)?);
    let output = Some(mib("output", 8)?);
    let time_limit = time("time_limit")?.or(problem.limits.run.time);
    problem.limits.run = LimitChanges { time: time_limit, memory, output };
    problem.limits.compile.time = time("compilation_time")?;
    problem.limits.compile.memory = size("compilation_memory", 1 << 20)?;
    problem.submissions.code_limit = size("code", 1 << 10)?;
    if has_passes {
        let passes = get("validation_passes").map_or(Ok(2.0), |key| key.number(2.0, 1000.0))?;
        problem.validation.passes = passes as u32;
    }

    let names = ["ac_to_time_limit", "time_limit_to_tle"];
    let factors = get("time_multipliers").map(|factors| factors.allow(&[&names])).transpose()?;
    let factor = |old: &str, new: &str, usual: f64| {
        get(old).or_else(|| factors?.get(new)).map_or(Ok(usual), |key| key.number(1.0, 1000.0))
    };
    // The wide margins of the legacy version serve to infer a limit. DOMjudge's packages state theirs and have none.
    let is_from_domjudge = time_limit.is_some() && get("time_limit").is_none();
    let usual = if version == Version::Legacy && !is_from_domjudge { (5.0, 2.0) } else { (2.0, 1.5) };
    let step = time("time_resolution")?.unwrap_or(Duration::from_secs(1));
    problem.limits.timing = Timing {
        accepted: factor("time_multiplier", names[0], usual.0)?,
        too_slow: factor("time_safety_margin", names[1], usual.1)?,
        step: time_limit.is_none().then_some(step),
    };
    let validation_time = time("validation_time")?.unwrap_or(Duration::from_secs(60));
    Ok(Limits::new(validation_time, mib("validation_memory", 2048)?, mib("validation_output", 64)?))
}
