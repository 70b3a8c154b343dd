//! The cases and batches of a problem. One that is worth no points must be passed for those after it to be run.

use std::sync::Arc;

use super::settings::Settings;
use super::{names, programs};
use crate::error::Result;
use crate::format::judges::loader::{Loader, file_in};
use crate::format::judges::subtasks::{Case, Rule, Subtask, check_count};
use crate::format::yaml::Entry;
use crate::location::Location;
use crate::problem::{AnswerSource, Frame, InputSource, TestFiles};

struct Reader<'l> {
    loader: &'l mut Loader,
    data: &'l Location,
    frame: Arc<Frame>,
    subtasks: Vec<Subtask>,
    /// The last subtask that is worth no points.
    pretest: Option<String>,
    batches: usize,
    cases: usize,
}

/// The files of the tests lie in `data`, or else in the problem's folder.
pub(super) fn read(loader: &mut Loader, top: &Settings, data: &Location) -> Result<Vec<Subtask>> {
    let frame = Arc::new(Frame { ends_last_line: true, ..Frame::default() });
    let mut reader =
        Reader { loader, data, frame, subtasks: Vec::new(), pretest: None, batches: 0, cases: 0 };
    for entry in top.get("pretest_test_cases").map(Entry::items).transpose()?.unwrap_or_default() {
        reader.add_listed(top, entry, Some(0.0))?;
    }
    match top.get("test_cases") {
        Some(list) if list.is_list() => {
            list.items()?.into_iter().try_for_each(|entry| reader.add_listed(top, entry, None))?
        }
        formats => reader.add_found(top, formats)?,
    }
    Ok(reader.subtasks)
}

impl Reader<'_> {
    /// Adds a case or a batch, with these `points` in place of its own.
    fn add_listed(&mut self, top: &Settings, entry: Entry, points: Option<f64>) -> Result<()> {
        let settings = top.with(entry)?;
        let points = points.map_or_else(|| settings.points(), Ok)?;
        let Some(batch) = entry.get("batched") else {
            let case = self.listed_case(&settings)?;
            self.add_case(case, points);
            return Ok(());
        };
        let cases = batch.items()?.into_iter().map(|case| self.listed_case(&settings.with(case)?));
        let cases = cases.collect::<Result<_>>()?;
        let numbers = entry.get("dependencies").map(Entry::words).transpose()?.unwrap_or_default();
        self.add_batch(cases, points, numbers.iter().map(|number| format!("batch{number}")).collect());
        Ok(())
    }

    fn add_found(&mut self, top: &Settings, formats: Option<Entry>) -> Result<()> {
        let listed = formats.and_then(|formats| formats.get("case_points"));
        let all_points = listed.map(Entry::items).transpose()?;
        for (index, found) in names::find(self.data, formats)?.into_iter().enumerate() {
            let points = match listed.zip(all_points.as_ref()) {
                Some((key, all)) => all
                    .get(index)
                    .ok_or_else(|| key.error("there are more cases than points"))?
                    .number(0.0, 1e9)?,
                None => top.points()?,
            };
            let cases = found
                .cases
                .values()
                .map(|[input, answer]| self.case(top, input.as_deref(), answer.as_deref()));
            let cases = cases.collect::<Result<Vec<_>>>()?;
            if found.is_batch {
                self.add_batch(cases, points, Vec::new());
            } else {
                cases.into_iter().for_each(|case| self.add_case(case, points));
            }
        }
        Ok(())
    }

    fn listed_case(&mut self, settings: &Settings) -> Result<Case> {
        let path = |key: &str| settings.get(key).map(Entry::text).transpose();
        self.case(settings, path("in")?, path("out")?)
    }

    fn case(&mut self, settings: &Settings, input: Option<&str>, answer: Option<&str>) -> Result<Case> {
        self.cases += 1;
        check_count(self.cases, self.data)?;
        let file =
            |path: &str| file_in(&self.loader.problem.folder, path).or_else(|_| file_in(self.data, path));
        let stored = input.map(file).transpose()?;
        let answer = answer.map(file).transpose()?.map(AnswerSource::File);
        let (input, answer) = match (stored, settings.get("generator")) {
            (None, Some(generator)) => {
                let input = programs::generated(self.loader, generator, settings.get("generator_args"))?;
                (input, answer.unwrap_or(AnswerSource::Generator))
            }
            (Some(_), Some(generator)) if answer.is_none() => {
                return Err(generator.error("a generator that makes only the answer is not supported"));
            }
            (stored, _) => {
                (stored.map_or(InputSource::Empty, InputSource::File), answer.unwrap_or(AnswerSource::Empty))
            }
        };
        let files = TestFiles { frame: Some(Arc::clone(&self.frame)), ..TestFiles::new(input, answer) };
        let check =
            settings.get_inner("checker").map(|own| programs::check(self.loader, Some(own))).transpose()?;
        Ok(Case { check, ..Case::new(&self.cases.to_string(), files) })
    }

    fn add_batch(&mut self, cases: Vec<Case>, points: f64, requires: Vec<String>) {
        self.batches += 1;
        self.begin(Subtask {
            cases,
            requires,
            ..Subtask::new(&format!("batch{}", self.batches), Rule::Least(points))
        });
    }

    /// Cases that follow each other outside any batch are one subtask, for as long as all have points or none has.
    fn add_case(&mut self, case: Case, points: f64) {
        let (kind, rule) =
            if points > 0.0 { ("cases", Rule::EachTest) } else { ("pretests", Rule::Least(0.0)) };
        if !self.subtasks.last().is_some_and(|last| last.name.starts_with(kind)) {
            let is_first = !self.subtasks.iter().any(|earlier| earlier.name == kind);
            self.begin(Subtask::new(
                &if is_first { kind.to_owned() } else { format!("{kind}{}", case.name) },
                rule,
            ));
        }
        self.subtasks.last_mut().expect("one has begun").cases.push(Case { points, ..case });
    }

    fn begin(&mut self, mut subtask: Subtask) {
        subtask.requires.extend(self.pretest.clone());
        if subtask.rule == Rule::Least(0.0) {
            self.pretest = Some(subtask.name.clone());
        }
        self.subtasks.push(subtask);
    }
}
