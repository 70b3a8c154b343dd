//! A problem of Hydro: its export, with `problem.yaml` and `testdata/`, or only the folder of its test data, with
//! `config.yaml`.

mod cases;
mod checkers;
mod names;

use std::time::Duration;

use super::loader::{Loader, file_in};
use super::subtasks::set_tests;
use crate::config::LimitChanges;
use crate::error::{Error, Result};
use crate::format::yaml::{Entry, Yaml};
use crate::location::Location;
use crate::problem::{Communication, Constants, Protocol, Report};

const CONFIGS: [&str; 2] = ["config.yaml", "config.yml"];
const DESCRIPTION: &str = "problem.yaml";
const DATA: &str = "testdata";
/// The ids of Hydro's languages start with these names, each of which comes with the judge's.
const LANGUAGES: [(&str, &str); 12] = [
    ("c", "c"),
    ("cc", "cpp"),
    ("java", "java"),
    ("py", "python"),
    ("pas", "pascal"),
    ("rs", "rust"),
    ("go", "go"),
    ("kt", "kotlin"),
    ("js", "javascript"),
    ("cs", "csharp"),
    ("hs", "haskell"),
    ("bash", "bash"),
];

pub(super) fn is_in(folder: &Location) -> bool {
    let data = folder.join(DATA);
    config_in(folder).or(config_in(&data)).is_some() || (data.is_dir() && folder.join(DESCRIPTION).is_file())
}

fn config_in(folder: &Location) -> Option<Location> {
    CONFIGS.iter().map(|name| folder.join(name)).find(Location::is_file)
}

pub(super) fn load(loader: &mut Loader) -> Result<()> {
    let data = Some(loader.at(DATA)).filter(Location::is_dir).unwrap_or(loader.problem.folder.clone());
    let description = loader.at(DESCRIPTION);
    if description.is_file()
        && let Some(title) = Yaml::read(&description, &Constants::default())?.top().get("title")
    {
        loader.problem.title = title.text()?.to_owned();
    }
    let file = config_in(&data);
    if file.is_none() && data.join("config.ini").is_file() {
        return Err(Error::file(
            data.join("config.ini"),
            "problems in the format of Vijos are not supported",
        ));
    }
    let yaml = file.as_ref().map(|file| Yaml::read(file, &Constants::default())).transpose()?;
    let top = yaml.as_ref().map(Yaml::top);
    let place = file.as_ref().unwrap_or(&data);
    loader.surroundings.header_folders.push(data.clone());

    let get = |key: &str| top.and_then(|top| top.get(key));
    if let Some(key) = ["multi_pass", "redirect"].into_iter().find_map(get) {
        return Err(key.error("this key is not supported"));
    }
    let is_output_only = add_checks(loader, top, &data)?;
    if let Some(files) =
        get("user_extra_files").filter(|files| files.words().is_ok_and(|names| !names.is_empty()))
    {
        return Err(files.error("files that a compile script adds to a submission are not supported"));
    }
    let tests = cases::read(top, &data, is_output_only)?;
    loader.set_limits(place, Some(tests.limits.seconds), Some(tests.limits.bytes))?;
    set_languages(loader, get("langs"), get("time_limit_rate"), tests.limits.seconds)?;
    set_tests(&mut loader.problem, tests.subtasks, place)
}

/// Says whether the problem is output-only.
fn add_checks(loader: &mut Loader, top: Option<Entry>, data: &Location) -> Result<bool> {
    let get = |key: &str| top.and_then(|top| top.get(key));
    let program = |loader: &Loader, key: &str| {
        let named = get(key).ok_or_else(|| Error::file(data, format!("its config lacks `{key}`")))?;
        Ok::<_, Error>(loader.sources(file_in(data, named.get("file").unwrap_or(named).text()?)?))
    };
    let kind = get("type");
    match kind.map_or(Ok("default"), Entry::text)? {
        "default" => {
            let name = get("filename").map(Entry::text).transpose()?.filter(|name| !name.is_empty());
            let [input, output] =
                ["in", "out"].map(|ending| name.map(|name| format!("{name}.{ending}")).unwrap_or_default());
            loader.set_files(data, &input, &output)?;
            checkers::add(loader, top, data)?;
        }
        "submit_answer" if get("subType").map(Entry::text).transpose()? == Some("multi") => {
            checkers::add(loader, top, data)?;
            return Ok(true);
        }
        "interactive" => {
            let interactor = program(loader, "interactor")?;
            loader.interact_with(
                interactor,
                Protocol::Templated(Report::Hydro),
                &["{input}", "{output}", "{answer}"],
            );
        }
        "communication" => {
            let processes = get("num_processes").map_or(Ok(2.0), |key| key.number(1.0, 1e3))? as usize;
            let rules = Communication { processes, names_pipes: false, numbers_processes: true };
            loader.communicate_with(program(loader, "manager")?, Report::Cms, rules)?;
        }
        other => {
            let key = kind.expect("the default type is supported");
            let which = if other == "submit_answer" { " with a single answer" } else { "" };
            return Err(key.error(format!("problems of the type `{other}`{which} are not supported")));
        }
    }
    Ok(false)
}

/// `taken` lists the languages that the problem takes, and `rates` multiplies the time limit for some.
fn set_languages(
    loader: &mut Loader,
    taken: Option<Entry>,
    rates: Option<Entry>,
    seconds: f64,
) -> Result<()> {
    let own_name = |id: &str| {
        let family = id.split('.').next().unwrap_or_default();
        LANGUAGES.iter().find(|(name, _)| *name == family).map_or(family, |(_, own)| own).to_owned()
    };
    let languages = &mut loader.problem.submissions.languages;
    languages.extend(taken.map(Entry::words).transpose()?.unwrap_or_default().iter().map(|id| own_name(id)));
    languages.sort();
    languages.dedup();
    for rate in rates.map(Entry::entries).transpose()?.unwrap_or_default() {
        let time = Some(Duration::from_secs_f64(seconds * rate.number(0.01, 100.0)?));
        loader
            .problem
            .limits
            .by_language
            .push((own_name(rate.key), LimitChanges { time, ..LimitChanges::default() }));
    }
    Ok(())
}
