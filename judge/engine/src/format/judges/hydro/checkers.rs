//! The checkers that `checker_type` can name.

use crate::error::Result;
use crate::format::judges::loader::{Loader, file_in, read_files, read_text};
use crate::format::yaml::Entry;
use crate::location::Location;
use crate::problem::{Check, Matching, NormalForm, Protocol, Report};

pub(super) fn add(loader: &mut Loader, top: Option<Entry>, data: &Location) -> Result<()> {
    let get = |key: &str| top.and_then(|top| top.get(key));
    let Some(kind) = get("checker_type").filter(|kind| !matches!(kind.text(), Ok("default"))) else {
        loader.compare_in(NormalForm::TrimmedLines);
        return Ok(());
    };
    let (protocol, arguments): (_, &[&str]) = match kind.text()? {
        "strict" => {
            loader.compare_in(NormalForm::LineEnds);
            return Ok(());
        }
        "kattis" => (Protocol::Icpc, &[]),
        "testlib" => (Protocol::Templated(Report::Hydro), &["{input}", "{output}", "{answer}"]),
        "hustoj" => (Protocol::Templated(Report::Status), &["{input}", "{answer}", "{output}"]),
        "qduoj" => (Protocol::Templated(Report::Status), &["{input}", "{output}"]),
        "syzoj" => (Protocol::Templated(Report::Percent), &[]),
        "lemon" => {
            let arguments = &["{input}", "{output}", "{answer}", "{points}", "{score}", "{message}"];
            (Protocol::Templated(Report::ScoreFile), arguments)
        }
        other => return Err(kind.error(format!("checkers of the type `{other}` are not supported"))),
    };
    let named = get("checker").ok_or_else(|| kind.error("it needs the key `checker`"))?;
    let name = named.get("file").unwrap_or(named).text()?;
    if !name.contains('.') {
        let check = standard(name)
            .ok_or_else(|| named.error(format!("testlib's checker `{name}` is not supported")))?;
        loader.problem.tests.usual.check_output_by([check]);
        return Ok(());
    }
    let file = file_in(data, name)?;
    if regex!(r#""(?:user_)?code""#).is_match(&read_text(&file).unwrap_or_default()) {
        return Err(named.error("checkers that read the submission's source are not supported"));
    }
    let extra = get("judge_extra_files").map(Entry::words).transpose()?.unwrap_or_default();
    let added = read_files(&extra.iter().map(|name| file_in(data, name)).collect::<Result<Vec<_>>>()?)?;
    loader.check_with(
        loader.sources_with(file, |surroundings| surroundings.added = added),
        protocol,
        arguments,
    );
    Ok(())
}

/// What one of the checkers that come with testlib does. Hydro has them, so a package does not.
fn standard(name: &str) -> Option<Check> {
    let tokens = Matching::default();
    let within = |tolerance: f64| {
        Check::Matching(Matching { absolute: Some(tolerance), relative: Some(tolerance), ..tokens })
    };
    Some(match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => Check::Matching(tokens),
        "yesno" | "nyesno" => Check::Matching(Matching { ignores_case: true, ..tokens }),
        "lcmp" => Check::Normalized(NormalForm::TokensByLine, tokens),
        "fcmp" => Check::Normalized(NormalForm::LineEnds, tokens),
        "uncmp" => Check::Normalized(NormalForm::SortedTokens, tokens),
        "rcmp4" => within(1e-4),
        "rcmp6" | "dcmp" => within(1e-6),
        "rcmp9" => within(1e-9),
        _ => return None,
    })
}
