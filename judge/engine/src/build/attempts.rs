//! Builds again where a failure may not be the program's: with other files, flags, linker or standard.

use std::sync::atomic::Ordering;

use judge_sandbox::Ending;

use super::header::Header;
use super::{Build, Compiler, Inputs, messages};
use crate::config::Conventions;
use crate::error::Error;
use crate::submission::Layout;

impl<'a> Compiler<'a> {
    /// The first build that succeeds, or else the failure to report, with the place of its layout.
    pub(super) fn search(&self, layouts: &[Layout]) -> Result<(usize, Build), Error> {
        let mut failures = Vec::new();
        for (place, layout) in layouts.iter().enumerate() {
            let build = self.build_in_newest(layout)?;
            if build.has_succeeded() {
                return Ok((place, build));
            }
            // A compiler that was stopped gets one more try, since the files that held it up may not be needed.
            let is_stopped = |build: &Build| matches!(build.ending, Ending::Exceeded(_));
            let was_stopped_twice = is_stopped(&build) && failures.iter().any(is_stopped);
            failures.push(build);
            if was_stopped_twice {
                break;
            }
        }
        if let Some(success) = self.search_older_standards(layouts, &failures)? {
            return Ok(success);
        }
        let reported = layouts[..failures.len()].iter().rposition(|layout| layout.is_reported).unwrap_or(0);
        let failure = failures.swap_remove(reported);
        Ok((reported, self.build_without_broken(&layouts[reported], &failure.log)?.unwrap_or(failure)))
    }

    /// The first of the layouts with these `failures` that builds in an older standard, with its place.
    fn search_older_standards(
        &self,
        layouts: &[Layout],
        failures: &[Build],
    ) -> Result<Option<(usize, Build)>, Error> {
        let mut lasting_errors = Vec::new();
        for (place, (layout, failure)) in layouts.iter().zip(failures).enumerate() {
            if layout.steps.standard.is_some() || !matches!(failure.ending, Ending::Exited(_)) {
                continue;
            }
            let Some(error) = messages::first_error(&failure.log) else { continue };
            let [_, between @ .., oldest] = self.standards() else { break };
            if lasting_errors.contains(&error) {
                continue;
            }
            let build_in =
                |standard: &str| self.build_with_retries(Inputs { standard, ..Inputs::of(layout, self) });
            let in_oldest = build_in(oldest)?;
            // An error that both the newest and the oldest standard have is one in those between too.
            if !in_oldest.has_succeeded() && messages::first_error(&in_oldest.log) == Some(error) {
                lasting_errors.push(error);
                continue;
            }
            for standard in between {
                let build = build_in(standard)?;
                if build.has_succeeded() {
                    return Ok(Some((place, build)));
                }
            }
            if in_oldest.has_succeeded() {
                return Ok(Some((place, in_oldest)));
            }
        }
        Ok(None)
    }

    /// In C, a file may only seem to be needed, for a call that the preprocessor removes. The linker can tell.
    fn build_without_broken(&self, layout: &Layout, log: &str) -> Result<Option<Build>, Error> {
        let broken = messages::failed_units(log, &layout.steps.compiled);
        let is_linked = self.toolchain.language.conventions() == Some(Conventions::C);
        if !is_linked || broken.is_empty() || broken.contains(&layout.steps.entry.as_str()) {
            return Ok(None);
        }
        let mut rest = layout.clone();
        rest.steps.compiled.retain(|name| !broken.contains(&name.as_str()));
        Ok(Some(self.build_in_newest(&rest)?).filter(Build::has_succeeded))
    }

    /// The language's standards, from the newest that the compiler has not been found to lack.
    pub(super) fn standards(&self) -> &'a [String] {
        &self.toolchain.language.standards()[self.toolchain.unknown_standards.load(Ordering::Relaxed)..]
    }

    pub(super) fn build_in_newest(&self, layout: &Layout) -> Result<Build, Error> {
        loop {
            let standards = self.standards();
            let inputs = Inputs::of(layout, self);
            let header = Header::for_layout(self, inputs)?;
            let build = self.build_with_retries(Inputs { header: header.as_ref(), ..inputs })?;
            if build.has_succeeded() {
                return Ok(build);
            }
            // Asking the compiler beforehand would cost every run, where this costs only a refusal of the flag.
            let names_it =
                |build: &Build| build.log.lines().next().is_some_and(|line| line.contains(inputs.standard));
            if standards.len() > 1
                && standards[0] == inputs.standard
                && names_it(&build)
                && self.probe_with(inputs, "")?.is_some_and(|probe| names_it(&probe))
            {
                let unknown = self.toolchain.language.standards().len() - standards.len() + 1;
                self.toolchain.unknown_standards.fetch_max(unknown, Ordering::Relaxed);
                continue;
            }
            let Some(header) = &header else { return Ok(build) };
            let probe = self.probe_with(Inputs { header: Some(header), ..inputs }, &header.include())?;
            if probe.is_none_or(|probe| probe.has_succeeded()) {
                return Ok(build);
            }
            header.discard();
            return self.build_with_retries(inputs);
        }
    }

    /// Builds the language's known good program after this `start`, if it has one.
    fn probe_with(&self, inputs: Inputs, start: &str) -> Result<Option<Build>, Error> {
        let language = self.toolchain.language;
        let layout =
            language.probe.as_ref().map(|probe| Layout::of_text(language, &format!("{start}{probe}")));
        layout.map(|layout| self.build(Inputs { layout: &layout, ..inputs }, self.limits)).transpose()
    }

    fn build_with_retries(&self, inputs: Inputs) -> Result<Build, Error> {
        let linker = self.toolchain.linker();
        let mut build = self.build(Inputs { linker, ..inputs }, self.limits)?;
        // The compiler's own linker has the last word, so that the quicker one changes no verdict.
        if linker.is_some() && !build.has_succeeded() && messages::is_linkers(&build.log) {
            build = self.build(inputs, self.limits)?;
        }
        let mut flags = Vec::new();
        for retry in self.toolchain.language.retries() {
            if !build.has_succeeded() && retry.when.0.is_match(&build.log) {
                flags.extend(retry.with.iter().cloned());
                build = self.build(Inputs { flags: &flags, ..inputs }, self.limits)?;
            }
        }
        Ok(build)
    }
}
