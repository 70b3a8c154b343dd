//! The checkers, interactors and generators of a problem.

use super::python;
use crate::error::Result;
use crate::format::judges::loader::{Loader, read_files, words_of};
use crate::format::yaml::Entry;
use crate::problem::{Check, InputSource, Matching, NormalForm, Protocol, Report, Sources};

const ALL_FILES: &str = "{input_file} {output_file} {answer_file}";
const NO_OUTPUT: &str = "{input_file} {answer_file}";

/// The check that the key `checker` asks for.
pub(super) fn check(loader: &mut Loader, checker: Option<Entry>) -> Result<Check> {
    let plain = |form: NormalForm| Ok(Check::Normalized(form, Matching::default()));
    let Some(checker) = checker else { return plain(NormalForm::TokensByFilledLine) };
    let name = checker.get("name").unwrap_or(checker).text()?;
    let arguments = checker.get("args");
    let argument = |key: &str| arguments.and_then(|arguments| arguments.get(key));
    let word = |key: &str| argument(key).map(Entry::text).transpose();
    match name {
        "standard" => plain(NormalForm::TokensByFilledLine),
        "identical" => Ok(Check::Matching(Matching { keeps_spaces: true, ..Matching::default() })),
        "rstripped" if argument("filter_new_line").is_none() => plain(NormalForm::TrimmedLines),
        "sorted" if word("split_on")? != Some("whitespace") => plain(NormalForm::SortedLines),
        "sorted" | "unordered" => plain(NormalForm::SortedTokens),
        "easy" => plain(NormalForm::SortedLetters),
        "floats" | "floatsabs" | "floatsrel" => {
            let digits = argument("precision").map_or(Ok(6.0), |key| key.number(0.0, 300.0))?;
            let tolerance = format!("1e-{}", digits.trunc()).parse::<f64>().ok();
            let mode = word("error_mode")?;
            let absolute = tolerance.filter(|_| name != "floatsrel" && mode != Some("relative"));
            let relative = tolerance.filter(|_| name != "floatsabs" && mode != Some("absolute"));
            Ok(Check::Normalized(
                NormalForm::TokensByFilledLine,
                Matching { absolute, relative, ..Matching::default() },
            ))
        }
        "bridged" => {
            let arguments = arguments.ok_or_else(|| checker.error("it lacks `args`"))?;
            let (report, words) = protocol(arguments, false)?;
            let sources = program(loader, arguments, "files", "lang")?;
            Ok(loader.checker(
                sources,
                Protocol::Templated(report),
                &Vec::from_iter(words.iter().map(String::as_str)),
            ))
        }
        script if script.ends_with(".py") => python::checker(loader, script, arguments),
        other => Err(checker.error(format!("the checker `{other}` is not supported with these arguments"))),
    }
}

pub(super) fn add_interactor(loader: &mut Loader, settings: Entry) -> Result<()> {
    let (report, words) = protocol(settings, true)?;
    let mut sources = program(loader, settings, "files", "lang")?;
    // Unless it is told otherwise, DMOJ turns the buffer of an interactor's output off.
    if settings.get("unbuffered").map_or(Ok(true), Entry::flag)?
        && sources.location.has_ending(&["c", "cc", "cpp"])
    {
        const HEADER: &str = "judge-unbuffered.h";
        let text = "#include <stdio.h>\n\
                    __attribute__((constructor)) static void judge_unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";
        let surroundings =
            std::sync::Arc::make_mut(sources.surroundings.as_mut().expect("the loader has set them"));
        surroundings.added.insert(HEADER.to_owned(), text.into());
        surroundings.flags.extend(["-include".to_owned(), HEADER.to_owned()]);
    }
    loader.interact_with(
        sources,
        Protocol::Templated(report),
        &Vec::from_iter(words.iter().map(String::as_str)),
    );
    Ok(())
}

/// The input that the `generator` prints. It is a file, a list of files, or a table with those as its `source`.
pub(super) fn generated(
    loader: &mut Loader,
    generator: Entry,
    arguments: Option<Entry>,
) -> Result<InputSource> {
    let sources = program(loader, generator, "source", "language")?;
    let arguments = arguments.or(generator.get("args")).map(Entry::items).transpose()?.unwrap_or_default();
    let in_python = |argument: Entry| {
        Ok(match argument.text()? {
            "true" => "True".to_owned(),
            "false" => "False".to_owned(),
            other => other.to_owned(),
        })
    };
    Ok(loader.generated(sources, arguments.into_iter().map(in_python).collect::<Result<_>>()?))
}

/// The first of a program's files starts it, and the others lie beside that.
fn program(loader: &Loader, settings: Entry, files_key: &str, language_key: &str) -> Result<Sources> {
    let named = settings.get(files_key).unwrap_or(settings);
    let names = if named.is_list() { named.words()? } else { vec![named.text()?.to_owned()] };
    let files = names.iter().map(|name| loader.file(name)).collect::<Result<Vec<_>>>()?;
    let (first, others) = files.split_first().ok_or_else(|| named.error("it names no file"))?;
    let added = read_files(others)?;
    let flags = settings.get("flags").map(Entry::words).transpose()?.unwrap_or_default();
    let mut sources = loader.sources_with(first.clone(), |surroundings| {
        surroundings.added = added;
        surroundings.flags = flags;
    });
    if settings
        .get(language_key)
        .map(Entry::text)
        .transpose()?
        .is_some_and(|name| ["PY2", "PYPY"].contains(&name))
    {
        sources.language = Some("python2".to_owned());
    }
    Ok(sources)
}

/// How a bridged program reports, and its arguments.
fn protocol(settings: Entry, is_interactor: bool) -> Result<(Report, Vec<String>)> {
    let (report, usual) = match settings.get("type").map(Entry::text).transpose()? {
        None | Some("default") => (Report::ZeroOrOne, if is_interactor { NO_OUTPUT } else { ALL_FILES }),
        Some("testlib") => (Report::Testlib, ALL_FILES),
        Some("coci") => (Report::Coci, if is_interactor { NO_OUTPUT } else { ALL_FILES }),
        Some("cms") if !is_interactor => (Report::Cms, "{input_file} {answer_file} {output_file}"),
        Some(other) => {
            return Err(settings.error(format!("programs of the type `{other}` are not supported")));
        }
    };
    let line = settings.get("args_format_string").map_or(Ok(usual), Entry::text)?;
    Ok((report, words_of(&line.replace("_file}", "}"), "args_format_string")?))
}
