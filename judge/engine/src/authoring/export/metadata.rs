//! Writes `problem.yaml`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bytesize::ByteSize;

use super::included::language_code;
use super::package::{Package, PackageVersion};
use super::yaml::Table;
use crate::error::Result;
use crate::hash::Key;
use crate::problem::{Attribution, Problem, Timing};
use crate::run::Context;
use crate::units::show_time;

const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];
/// The format gives a validator and a compiler this long, unless the package asks for more.
const USUAL_TOOL_TIME: Duration = Duration::from_secs(60);

/// `titles` has the problem's name in each language of its statement.
pub(super) fn write(
    context: &Context,
    is_scoring: bool,
    titles: &BTreeMap<String, String>,
    package: &mut Package,
) -> Result<()> {
    let problem = context.problem;
    let kinds = [
        Some(if is_scoring { "scoring" } else { "pass-fail" }),
        problem.interactor().map(|_| "interactive"),
        (problem.validation.passes > 1).then_some("multi-pass"),
    ];
    let mut names = Table::default();
    for (language, title) in titles {
        names.text(language, title);
    }
    let allowed = problem.submissions.languages.iter().map(|name| language_code(context.config(), name));

    let mut table = Table::default();
    table.text("problem_format_version", &package.version.to_string());
    table.list("type", &Vec::from_iter(kinds.into_iter().flatten())).table("name", &names);
    let is_uuid =
        |text: &String| regex!(r"\A[[:xdigit:]]{8}(-[[:xdigit:]]{4}){4}[[:xdigit:]]{8}\z").is_match(text);
    table.text("uuid", &problem.attribution.uuid.clone().filter(is_uuid).unwrap_or_else(|| uuid_of(problem)));
    add_attribution(&problem.attribution, &mut table, package);
    table.table("limits", &limits(context, package));
    table.list("languages", &Vec::from_iter(BTreeSet::from_iter(allowed)));
    table.flag("allow_file_writing", !problem.submissions.is_read_only);
    if is_scoring && package.version == PackageVersion::Modern {
        package.warn(
            "BAPCtools reads no problem with points, and problemtools does not read this version; \
             `--pass-fail` suits the first, and `--format 2023-07-draft` the second",
        );
    }
    package.write("problem.yaml", table.written())
}

fn add_attribution(attribution: &Attribution, table: &mut Table, package: &mut Package) {
    table.table("credits", Table::default().list("authors", &attribution.authors));
    if let Some(name) = &attribution.source {
        let mut source = Table::default();
        source.text("name", name);
        if let Some(url) = &attribution.source_url {
            source.text("url", url);
        }
        table.table("source", &source);
    }
    let stated = attribution.license.as_deref().unwrap_or("unknown");
    let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let license = LICENSES.into_iter().find(|known| letters(known) == letters(stated));
    if license.is_none() {
        package.lose(
            "statement",
            format!("the format has no licence `{stated}`, so the package says `unknown`"),
        );
    }
    table.text("license", license.unwrap_or("unknown"));
    if let Some(owner) = &attribution.rights_owner {
        table.text("rights_owner", owner);
    }
}

/// It is the same in every export, so that another judge takes a later one for an update.
fn uuid_of(problem: &Problem) -> String {
    let hash = Key::default().add(problem.id()).add(problem.title()).name();
    // The two fixed digits mark it as a UUID of version 8, whose other digits are free.
    format!("{}-{}-8{}-a{}-{}", &hash[..8], &hash[8..12], &hash[12..15], &hash[15..18], &hash[18..30])
}

fn limits(context: &Context, package: &mut Package) -> Table {
    let problem = context.problem;
    let limits = context.limits(None);
    let in_units = |size: ByteSize, unit: u64| size.as_u64().div_ceil(unit) as f64;
    let milliseconds = limits.cpu.as_millis().max(1);
    let resolution = [1000, 100, 10].into_iter().find(|step| milliseconds.is_multiple_of(*step)).unwrap_or(1);

    let mut table = Table::default();
    table.number("time_limit", milliseconds as f64 / 1000.0);
    if resolution < 1000 {
        table.number("time_resolution", resolution as f64 / 1000.0);
    }
    // Wider margins served to infer the limit, and would only make the package fail on a slower machine.
    let own = problem.limits.timing;
    let usual = Timing::default();
    let mut margins = Table::default();
    if own.accepted < usual.accepted {
        margins.number("ac_to_time_limit", own.accepted);
    }
    if own.too_slow < usual.too_slow {
        margins.number("time_limit_to_tle", own.too_slow);
    }
    table.table("time_multipliers", &margins);
    table
        .number("memory", in_units(limits.memory, 1 << 20))
        .number("output", in_units(limits.output, 1 << 20));
    if let Some(size) = problem.submissions.code_limit {
        table.number("code", in_units(size, 1 << 10));
    }
    let validation_time = problem.validators().map(|id| problem.programs[id].limits.cpu).max();
    for (key, time) in
        [("compilation_time", problem.limits.compile.time), ("validation_time", validation_time)]
    {
        if let Some(time) = time.filter(|&time| time > USUAL_TOOL_TIME) {
            table.number(key, time.as_secs_f64().ceil());
        }
    }
    if problem.validation.passes > 1 {
        table.number("validation_passes", problem.validation.passes.into());
    }

    if problem.infers_time_limit() && context.options.time_limit.is_none() {
        let limit = show_time(limits.cpu);
        package
            .lose("limits", format!("the problem states no time limit, so it has the {limit} inferred here"));
    }
    for (language, _) in &problem.limits.by_language {
        package.lose(
            "limits",
            format!("the limits for {language} are left out, since all languages get the same"),
        );
    }
    table
}
