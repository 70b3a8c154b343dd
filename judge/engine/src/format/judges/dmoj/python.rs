//! Checkers and interactive graders in Python. DMOJ loads them as modules, and here `adapter.py` does.

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::format::judges::loader::{Loader, read_text};
use crate::format::yaml::Entry;
use crate::problem::{Check, Protocol, Report, Sources};

const ADAPTER: &str = "judge_dmoj_adapter.py";
const PROTOCOL: Protocol = Protocol::Templated(Report::ScoreFile);
/// The adapter stands in for these modules of DMOJ.
const MODULES: [&str; 3] = ["dmoj.graders.interactive", "dmoj.result", "dmoj.utils.unicode"];

pub(super) fn checker(loader: &mut Loader, name: &str, arguments: Option<Entry>) -> Result<Check> {
    let mut own = Map::new();
    for entry in arguments.map(Entry::entries).transpose()?.unwrap_or_default() {
        let text = entry.text()?;
        own.insert(entry.key.to_owned(), serde_json::from_str(text).unwrap_or_else(|_| text.into()));
    }
    let sources = adapted(loader, name)?;
    let module = sources.location.name();
    Ok(loader.checker(sources, PROTOCOL, &adapters_arguments(&module, &Value::Object(own).to_string())))
}

/// Of all that a `custom_judge` can be, only an `InteractiveGrader` needs no more of DMOJ than the adapter has.
pub(super) fn add_grader(loader: &mut Loader, key: Entry) -> Result<()> {
    let text = read_text(&loader.file(key.text()?)?)?;
    let overrides =
        regex!(r"def\s+(?:grade|check_result|_generate_binary|_launch_process|_interact_with_process)\b");
    if !regex!(r"class\s+Grader\s*\(\s*InteractiveGrader\s*\)").is_match(&text) || overrides.is_match(&text) {
        return Err(key.error("graders other than a plain `InteractiveGrader` are not supported"));
    }
    let sources = adapted(loader, key.text()?)?;
    let module = sources.location.name();
    loader.interact_with(sources, PROTOCOL, &adapters_arguments(&module, "{}"));
    Ok(())
}

fn adapters_arguments<'a>(module: &'a str, own: &'a str) -> [&'a str; 8] {
    [module, own, "{points}", "{input}", "{output}", "{answer}", "{score}", "{message}"]
}

/// The module of this `name` with the adapter, which starts it.
fn adapted(loader: &Loader, name: &str) -> Result<Sources> {
    let file = loader.file(name)?;
    let text = read_text(&file)?;
    let imports = regex!(r"(?m)^\s*(?:from|import)\s+(dmoj[\w.]*)").captures_iter(&text);
    let other_module =
        imports.filter_map(|found| found.get(1)).find(|module| !MODULES.contains(&module.as_str()));
    let about_the_run = regex!(concat!(
        r"\b(?:submission_source|submission_language|execution_time|case_position|run_on_error)\b",
        r"|\bcase\.(?:position|batch|config)\b|\bself\.(?:source|language|problem)\b|\binteractor\.process\b"
    ));
    if let Some(need) = other_module.or(about_the_run.find(&text)) {
        return Err(Error::file(
            file,
            format!("checkers and graders that use `{}` are not supported", need.as_str()),
        ));
    }
    let sources = loader.sources_with(file, |surroundings| {
        surroundings.added.insert(ADAPTER.to_owned(), include_bytes!("adapter.py").into());
    });
    Ok(Sources { language: None, entry: Some(ADAPTER.to_owned()), ..sources })
}
