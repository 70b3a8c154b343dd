//! A language's commands on this machine: finding the programs and filling in the placeholders.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use judge_sandbox::{Ending, Job, Limits, Runner};

use crate::Error;
use crate::language::{Language, placeholders};
use crate::text::shorten;

/// The values of each placeholder. A word is repeated once for each value, so none drops it.
pub(crate) type Values<'a> = [(&'a str, Vec<OsString>)];

pub(crate) struct Toolchain<'a> {
    pub(crate) language: &'a Language,
    pub(crate) environment: Vec<(OsString, OsString)>,
    /// The path of each program that the commands start.
    programs: Vec<(&'a str, PathBuf)>,
}

impl<'a> Toolchain<'a> {
    /// Finds the language's programs, or says what to install.
    pub(crate) fn find(language: &'a Language, runner: &Runner, limits: Limits) -> Result<Self, Error> {
        let inherited = ["PATH", "HOME"].into_iter().chain(language.environment().iter().map(String::as_str));
        let mut environment = vec![("LANG".into(), "C.UTF-8".into())];
        environment.extend(inherited.filter_map(|name| Some((name.into(), std::env::var_os(name)?))));
        let mut toolchain = Self { language, environment, programs: Vec::new() };

        for program in [language.compile(), language.run()].into_iter().filter_map(<[String]>::first) {
            if placeholders(program).next().is_none() {
                let path = which::which(program)
                    .map_err(|_| toolchain.error(&format!("`{program}` is not installed")))?;
                toolchain.programs.push((program, std::path::absolute(&path).unwrap_or(path)));
            }
        }
        toolchain.bypass_shim(runner, limits)?;
        Ok(toolchain)
    }

    /// A version manager's shim is a script whose start-up would be charged to every test. The `locate`
    /// command prints the path of the real program behind it.
    fn bypass_shim(&mut self, runner: &Runner, limits: Limits) -> Result<(), Error> {
        let locate = self.language.locate();
        let is_located = |name: &str| locate.first().is_some_and(|first| first == name);
        if !self.programs.iter().any(|(name, _)| is_located(name)) {
            return Ok(());
        }
        let command = self.command(locate, &[]);
        let mut job = Job::new(&command, limits);
        job.environment = &self.environment;
        let outcome = runner.run(&job)?;
        let real = Path::new(OsStr::from_bytes(outcome.stdout.trim_ascii()));
        if outcome.ending != Ending::Exited(0) || !real.is_file() {
            let said = shorten(outcome.stderr.trim_ascii(), 1024, 0);
            return Err(self.error(&format!("`{}` does not work: {said}", locate[0])));
        }
        self.programs
            .iter_mut()
            .filter(|(name, _)| is_located(name))
            .for_each(|(_, path)| *path = real.into());
        Ok(())
    }

    /// The words of `template` with the program's path and the placeholders' values.
    pub(crate) fn command(&self, template: &[String], values: &Values) -> Vec<OsString> {
        let mut words: Vec<OsString> = template.iter().flat_map(|word| expand(word, values)).collect();
        if let Some((_, path)) =
            self.programs.iter().find(|(name, _)| template.first().is_some_and(|first| first == name))
        {
            words[0] = path.into();
        }
        words
    }

    pub(crate) fn error(&self, cause: &str) -> Error {
        let advice = self.language.install.as_ref().map(|command| format!("\nTo install it: {command}"));
        Error::Toolchain(format!(
            "cannot judge {}: {cause}{}",
            self.language.name(),
            advice.unwrap_or_default()
        ))
    }
}

/// Values are never read again, so a file called `{out}.c` stays that.
fn expand(word: &str, values: &Values) -> Vec<OsString> {
    let first = placeholders(word).find_map(|name| values.iter().find(|(known, _)| *known == name));
    let Some(((before, after), choices)) =
        first.and_then(|(name, choices)| Some((word.split_once(&format!("{{{name}}}"))?, choices)))
    else {
        return vec![word.into()];
    };
    let endings = expand(after, values);
    choices
        .iter()
        .flat_map(|choice| {
            endings.iter().map(|ending| [OsStr::new(before), choice, ending].into_iter().collect())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_repeated_for_each_value_and_values_stay_text() {
        let values = [
            ("sources", vec!["a b.c".into(), "{out}.c".into()]),
            ("out", vec!["/o".into()]),
            ("none", vec![]),
        ];
        assert_eq!(expand("{out}/{sources}!", &values), ["/o/a b.c!", "/o/{out}.c!"]);
        assert_eq!(expand("-I{none}", &values), [""; 0]);
        assert_eq!(expand("{ print $1 } ${out}", &values), ["{ print $1 } ${out}"]);
    }
}
