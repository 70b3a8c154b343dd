//! One program on one test: alone or with the interactor, in one pass or several, and what came of its output.

use std::borrow::Cow;

use judge_sandbox::{Ending, Limit, Limits, Outcome, Parting};

use super::context::{Jury, TestData};
use crate::build::{Command, Executable};
use crate::error::Error;
use crate::plugin::Validation;
use crate::problem::{Checker, Kind, Plan, ProgramId};
use crate::text::{self, Document};
use crate::validator::{Precedents, Ruling, ValidatorRun};

pub(crate) struct Trial {
    /// That of the last pass, with the most that any pass used. Its standard output is what was validated.
    pub(crate) outcome: Outcome,
    /// `None` if the run failed.
    pub(crate) validation: Option<Validation>,
    /// How it ended, if there is an interactor.
    pub(crate) parting: Option<Parting>,
}

/// The programs that judge one test.
struct Bench<'j> {
    interactor: Option<ValidatorRun<'j>>,
    validators: Vec<ValidatorRun<'j>>,
    /// The submission, if they are shown its files.
    shown: Option<&'j Executable>,
}

impl Jury<'_> {
    /// With `is_reference`, the program's output is also the answer.
    pub(crate) fn try_out(
        &self,
        program: &Executable,
        limits: Limits,
        sample: TestData,
        is_reference: bool,
    ) -> Result<Trial, Error> {
        let bench = self.bench(Some(program))?;
        let mut input = Cow::Borrowed(sample.input);
        let mut earlier = None::<Outcome>;
        for _ in 0..self.problem.passes {
            let sample = TestData { input: &input, ..sample };
            let stage = program.command(&sample.case.arguments, sample.case.files.as_ref())?;
            let (mut outcome, mut ruling, parting) = match &bench.interactor {
                Some(interactor) => converse(interactor, &stage, limits, sample)?,
                None => (stage.run(sample.input, limits)?, None, None),
            };
            if self.problem.puzzle().is_some() {
                outcome.stdout = text::clean(outcome.stdout);
            }
            let has_output = match &ruling {
                Some(ruling) => ruling.accepts() && self.problem.has_outputs(),
                None => outcome.ending == Ending::Exited(0),
            };
            if has_output {
                let answer = if is_reference { Some(&outcome.stdout[..]) } else { sample.answer };
                ruling = Some(self.rule(
                    &bench,
                    TestData { answer, ..sample },
                    &outcome.stdout,
                    &"the validator",
                )?);
            }
            if let Some(Outcome { cpu, wall, memory, .. }) = earlier {
                (outcome.cpu, outcome.wall) = (outcome.cpu.max(cpu), outcome.wall.max(wall));
                outcome.memory = outcome.memory.max(memory);
            }
            let validation = match ruling {
                Some(Ruling::Again(next)) => {
                    (input, earlier) = (next.into(), Some(outcome));
                    continue;
                }
                Some(Ruling::Final(validation)) => Some(validation),
                None => None,
            };
            return Ok(Trial { outcome, validation, parting });
        }
        Err(self.too_many_passes())
    }

    /// Judges an output that is complete. A fault of a built-in validator's is put down to `culprit`.
    pub(crate) fn validate(
        &self,
        sample: TestData,
        output: &[u8],
        culprit: &dyn std::fmt::Display,
    ) -> Result<Validation, Error> {
        match self.rule(&self.bench(None)?, sample, output, culprit)? {
            Ruling::Final(validation) => Ok(validation),
            Ruling::Again(_) => Err(self.too_many_passes()),
        }
    }

    /// Whether a submission would earn anything that prints `text`, whatever it is told, and ends after one pass.
    pub(crate) fn accepts_monologue(&self, sample: TestData, text: &[u8]) -> Result<bool, Error> {
        let bench = self.bench(None)?;
        let mut output = Cow::Borrowed(text);
        if let Some(interactor) = &bench.interactor {
            let ruling = interactor.hear(sample, text)?;
            if !ruling.accepts() || !self.problem.has_outputs() {
                return Ok(ruling.earns());
            }
            output = interactor.output()?.into();
        }
        Ok(self.rule(&bench, sample, &output, &"the validator")?.earns())
    }

    /// A checker that lies among a folder's tests is taken for one in testlib's style. One in another style may exit
    /// with 0 whatever it finds, so it is tried on nonsense before it is trusted.
    pub(crate) fn check_checker(&self) -> Result<(), Error> {
        let (Kind::Bare, None, Plan::Stored(suite)) =
            (self.problem.kind, self.problem.interactor, &self.problem.plan)
        else {
            return Ok(());
        };
        let Some(checker) = self.problem.judges().next() else { return Ok(()) };
        for test in suite.tests.iter().take(3) {
            let input = test.load_input(self)?;
            let answer = test.answer_file()?.map(Document::into_clean).transpose()?;
            let sample = TestData { input: &input, answer: answer.as_deref(), case: &test.case };
            // A checker that breaks down on nonsense gives `JE`, and so no wrong mark.
            let ruling = self.rule(&self.bench(None)?, sample, b"-9187.3 nonsense ?\n", &"the checker");
            if !matches!(ruling, Ok(Ruling::Final(Validation { accepted: true, score: 1.0, .. }))) {
                return Ok(());
            }
        }
        let cause =
            "it accepts nonsense; a checker here must tell its verdict by its exit status, as testlib's do";
        Err(Error::file(&self.problem.programs[checker].sources.location, cause))
    }

    fn bench<'b>(&'b self, submission: Option<&'b Executable>) -> Result<Bench<'b>, Error> {
        let shown = submission.filter(|_| self.problem.shows_submission);
        let open = |judge: ProgramId| ValidatorRun::new(self.tool(judge)?, self.problem, shown);
        let mut validators: Vec<ValidatorRun> = self.problem.judges().map(open).collect::<Result<_, _>>()?;
        Ok(Bench { interactor: self.problem.interactor.map(|_| validators.remove(0)), validators, shown })
    }

    fn rule(
        &self,
        bench: &Bench,
        sample: TestData,
        output: &[u8],
        culprit: &dyn std::fmt::Display,
    ) -> Result<Ruling, Error> {
        let cleaned = sample.answer.map(text::cleaned);
        let stored = sample.answer;
        let sample = TestData { answer: cleaned.as_deref(), ..sample };
        let validation = match (&self.problem.checker, sample.answer) {
            (Checker::Puzzle(_, puzzle), answer) => {
                puzzle.validate(sample.input, answer, output).map_err(|fault| fault.about(culprit))?
            }
            (Checker::Matching, Some(answer)) => {
                let compare = |answer: &[u8]| sample.case.matching.compare(answer, output);
                // A byte-order mark or CRLF in the answer may be its editor's, or just what the problem asks for.
                let as_stored = stored.filter(|_| matches!(cleaned, Some(Cow::Owned(_)))).map(compare);
                as_stored.filter(|validation| validation.accepted).unwrap_or_else(|| compare(answer))
            }
            (Checker::Matching, None) => {
                return Err(Error::Failed("there is no answer to compare with".into()));
            }
            (Checker::Programs(_), _) => return self.hear_validators(bench, sample, output),
        };
        Ok(Ruling::Final(validation))
    }

    fn hear_validators(&self, bench: &Bench, sample: TestData, output: &[u8]) -> Result<Ruling, Error> {
        // A later pass depends on what the validator has noted in an earlier one.
        let key = (self.problem.passes == 1)
            .then(|| Precedents::key(sample, output, bench.shown.map(Executable::files_hash)));
        if let Some(validation) = key.as_ref().and_then(|key| self.precedents.get(key)) {
            return Ok(Ruling::Final(validation));
        }
        let mut rulings = bench.validators.iter().map(|validator| validator.hear(sample, output));
        let mut ruling = rulings.next().ok_or_else(|| Error::Failed("there is no validator".into()))??;
        while ruling.accepts()
            && let Some(next) = rulings.next()
        {
            ruling = next?;
        }
        if let (Some(key), Ruling::Final(validation)) = (key, &ruling) {
            self.precedents.put(key, validation);
        }
        Ok(ruling)
    }

    fn too_many_passes(&self) -> Error {
        Error::Failed(format!(
            "the validator asked for more passes than the problem's {}",
            self.problem.passes
        ))
    }
}

impl Ruling {
    fn earns(&self) -> bool {
        matches!(self, Self::Final(validation) if validation.accepted && validation.score != 0.0)
    }

    fn accepts(&self) -> bool {
        matches!(self, Self::Final(Validation { accepted: true, .. }))
    }
}

/// There is no ruling if the submission's failure decides. A rejection that did not wait for that comes first.
fn converse(
    interactor: &ValidatorRun,
    submission: &Command,
    limits: Limits,
    sample: TestData,
) -> Result<(Outcome, Option<Ruling>, Option<Parting>), Error> {
    let answer = sample.answer.map(text::cleaned);
    let stage = interactor.stage(TestData { answer: answer.as_deref(), ..sample }, &[])?;
    let mut own_limits = interactor.tool().helper.limits;
    own_limits.wall += limits.wall;
    let job = stage.job(&[], own_limits);
    let guest_job = submission.job(&[], limits);
    let dialogue =
        interactor.sandbox().converse(&job, submission.sandbox(), &guest_job, interactor.assent())?;
    let mut outcome = dialogue.guest;
    let parting = dialogue.parting;
    if parting == Parting::Flood {
        return Ok((outcome, None, Some(parting)));
    }
    let mut ruling = interactor.ruling(&dialogue.host, sample.case.scale)?;
    // Each side is within its own time, but they have been taking turns for far too long.
    if outcome.ending == Ending::Exceeded(Limit::Waiting) && outcome.cpu + dialogue.host.cpu > limits.wall {
        outcome.ending = Ending::Exceeded(Limit::Wall);
    }
    let has_rejected =
        parting == Parting::HostLeft && matches!(&ruling, Ruling::Final(validation) if !validation.accepted);
    if let Ruling::Final(validation) = &mut ruling
        && has_rejected
        && !outcome.stderr.is_empty()
    {
        let note =
            "The interactor ended the dialogue there, so an error at the end of the input is not the cause.";
        validation.explanation =
            Some(validation.explanation.take().map_or(note.into(), |own| format!("{own}\n{note}")));
    }
    outcome.stdout = interactor.output()?;
    let counts = has_rejected || outcome.ending == Ending::Exited(0);
    Ok((outcome, counts.then_some(ruling), Some(parting)))
}
