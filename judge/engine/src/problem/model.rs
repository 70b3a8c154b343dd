//! A problem: its rules, its tests, and the programs that it names.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use judge_sandbox::Limits;
use tempfile::TempDir;

use super::assignment::Assignment;
use super::attribution::Attribution;
use super::libraries::Libraries;
use super::plan::{Listing, TestPlan};
use super::program::{Implementation, Program, ProgramId, Role};
use super::rules::{Additions, Harness, LimitRules, SubmissionRules, ValidationRules, VerificationPlan};
use super::sources::{Constants, Sources};
use super::statement::StatementFiles;
use super::suite::GroupSummary;
use super::task::Channel;
use super::test::Check;
use crate::config::{Config, Language, SETTINGS_LIMIT};
use crate::error::{Error, Result};
use crate::hash::{Key, Tree};
use crate::location::Location;
use crate::paths::is_within;
use crate::plugin::{Generator, Replay, Solver, Validator};

/// A problem whose settings have been read and checked.
pub struct Problem {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) folder: Location,
    pub(crate) statement: Option<Location>,
    pub(crate) statements: StatementFiles,
    pub(crate) constants: Constants,
    pub(crate) attribution: Attribution,
    /// The folder that a zip was unpacked into. It is removed when the problem is dropped.
    pub(crate) unpacked: Option<TempDir>,
    /// The folder that a zip of tests within the problem was unpacked into.
    pub(crate) unpacked_tests: Option<TempDir>,
    /// A folder outside its own, with headers that it shares with other problems.
    pub(crate) shared_headers: Option<Location>,

    pub(crate) tests: TestPlan,
    pub(crate) minimizes: bool,
    pub(crate) limits: LimitRules,
    pub(crate) submissions: SubmissionRules,
    pub(crate) assignment: Assignment,
    pub(crate) libraries: Libraries,
    pub(crate) validation: ValidationRules,
    pub(crate) verification: VerificationPlan,

    pub(crate) programs: Vec<Program>,
    /// The keys are their names. That of the default generator is empty.
    pub(crate) generators: BTreeMap<String, Implementation<dyn Generator>>,
    /// The first that can be built on this machine is the reference.
    pub(crate) references: Vec<Implementation<dyn Solver>>,
    /// The config must have these languages. Each comes with the file and line that name it.
    pub(crate) named_languages: Vec<(String, String)>,
    /// If this is set, a program in a language that the config lacks is a toolchain error, and no fault of the problem.
    pub(crate) allows_any_language: bool,
    /// Makes the error of a command that needs a program in this role, which the problem in this folder lacks.
    pub(crate) missing_program: fn(&Location, Role) -> Error,
    additions: OnceLock<Result<Additions>>,
}

impl Problem {
    /// A problem without tests, whose outputs are compared by tokens. A format's loader fills in the rest.
    pub(crate) fn new(id: String, folder: Location, data: Location) -> Self {
        Self {
            title: id.clone(),
            id,
            statement: Some(folder.join("statement.md")).filter(Location::is_file),
            statements: StatementFiles::default(),
            folder,
            constants: Constants::default(),
            attribution: Attribution::default(),
            unpacked: None,
            unpacked_tests: None,
            shared_headers: None,
            tests: TestPlan::new(data),
            minimizes: false,
            limits: LimitRules::default(),
            submissions: SubmissionRules::default(),
            assignment: Assignment::default(),
            libraries: Libraries::default(),
            validation: ValidationRules::default(),
            verification: VerificationPlan::default(),
            programs: Vec::new(),
            generators: BTreeMap::new(),
            references: Vec::new(),
            named_languages: Vec::new(),
            allows_any_language: false,
            missing_program: |folder, role| {
                Error::file(folder, format!("it has no {role}, which this command needs"))
            },
            additions: OnceLock::new(),
        }
    }

    /// The name of its folder or zip.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name for people.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its folder or zip, or `None` if it is bundled.
    pub fn folder(&self) -> Option<&Path> {
        (!self.folder.is_bundled()).then(|| self.folder.origin())
    }

    /// The name of its validator among the [`crate::Builtins`], which tells what its inputs and outputs mean.
    /// It is empty for any other validator.
    pub fn validator_name(&self) -> &str {
        self.tests.usual.puzzle().map_or("", |(name, _)| name)
    }

    /// Its validator's replay, if it has one.
    pub fn replay(&self) -> Option<Replay> {
        self.puzzle()?.replay()
    }

    /// The limits of one test, for a language that has none of its own. See also [`Self::infers_time_limit`].
    pub fn limits(&self, config: &Config) -> Limits {
        self.limits.run.applied_to(config.limits)
    }

    /// Whether its time limit is not that of [`Self::limits`], but comes from running its examples.
    pub fn infers_time_limit(&self) -> bool {
        self.limits.timing.step.is_some()
    }

    /// Whether a lower score is the better one.
    pub fn minimizes(&self) -> bool {
        self.minimizes
    }

    /// Whether it has programs of its own, which need a [`Config`] and confinement.
    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    /// Its groups, in order.
    pub fn summary(&self) -> Result<Vec<GroupSummary>> {
        Ok(self.tests.own()?.summary())
    }

    /// The points to be had; `None` where there is no maximum.
    pub fn max_score(&self) -> Result<Option<f64>> {
        Ok(self.tests.own()?.scheme.maximum)
    }

    /// Its statement, in Markdown. That of a package may be in LaTeX, or only say where the PDF is.
    pub fn statement(&self) -> Result<String> {
        let title = &self.title;
        match &self.statement {
            None => Ok(format!("# {title}\n")),
            Some(file) if file.has_ending(&["pdf"]) => {
                Ok(format!("# {title}\n\nThe statement is in {file}.\n"))
            }
            Some(file) => self.constants.fill(file.read(SETTINGS_LIMIT)?.into_string()?, file),
        }
    }

    /// Whether its statement says more than its title.
    #[doc(hidden)]
    pub fn has_statement(&self) -> bool {
        self.statement.as_ref().is_some_and(Location::is_file)
    }

    /// Makes the program at `path` its generator, and the only one.
    pub fn set_generator(&mut self, path: &Path) {
        let program = self.add(Program::new(Role::Generator, Location::on_disk(path)));
        self.generators = BTreeMap::from([(String::new(), Implementation::Program(program))]);
        if let Listing::Groups(groups) = &mut self.tests.listing {
            groups.iter_mut().for_each(|group| group.recipes.clear());
        }
    }

    /// Makes the submission at `path` its reference.
    pub fn set_reference(&mut self, path: &Path) {
        let program = self.add(Program::new(Role::Reference, Location::on_disk(path)));
        self.references = vec![Implementation::Program(program)];
    }

    /// Takes the tests that `draw_secret_tests` has made in `folder` in place of its own.
    #[doc(hidden)]
    pub fn use_secret_tests(&mut self, folder: &Path) -> Result<()> {
        self.tests.use_secret_tests(&Location::on_disk(folder))
    }

    /// Hand-ins and results may lie in an assignment's folder. This keeps them from being taken for the teacher's files.
    #[doc(hidden)]
    pub fn withhold(&mut self, path: &Path) {
        let real = path.canonicalize().ok().zip(Path::new(".").join(self.folder.path()).canonicalize().ok());
        let inner = real.as_ref().and_then(|(path, top)| path.strip_prefix(top).ok()?.to_str());
        let holds_all_tests = |inner: &&str| {
            let mut tests = self.assignment.unit_tests.iter();
            tests.any(|tests| tests.files.iter().all(|file| is_within(file, inner)))
        };
        if let Some(inner) = inner.filter(|inner| !inner.is_empty() && !holds_all_tests(inner)) {
            self.assignment.withhold(inner);
        }
    }

    /// The source that completes a function-only submission called `file` in `language`.
    pub fn harness_source(&self, language: &str, file: &str) -> Result<String> {
        let harnesses = &self.additions()?.harnesses;
        let text = harnesses.get(language).ok_or_else(|| {
            let known: Vec<&str> = harnesses.keys().map(String::as_str).collect();
            let others =
                if known.is_empty() { String::new() } else { format!(", only for {}", known.join(" and ")) };
            Error::Request(format!("{} has no harness for `{language}`{others}", self.id))
        })?;
        Ok(text.replace("{{file}}", file))
    }

    pub(crate) fn harness(&self, language: &str) -> Option<&Harness> {
        self.submissions.harnesses.get(language)
    }

    /// The files that are added to a submission in `language`.
    pub(crate) fn included(&self, language: &Language) -> Result<Tree> {
        let folders = &self.additions()?.included;
        let own = folders.iter().find(|(name, _)| language.is_called(name));
        let folder = own.or_else(|| folders.iter().find(|(name, _)| name == "default"));
        let trees = folder.map(|(_, tree)| tree).into_iter().chain([&self.assignment.provided]);
        Ok(trees.flat_map(Tree::clone).collect())
    }

    /// The words that it adds to the compiler's command for a submission in `language`.
    pub(crate) fn flags_for(&self, language: &Language) -> Vec<String> {
        let own = self.submissions.flags.get(&language.id).into_iter().flatten();
        self.assignment.flags.iter().chain(own).cloned().collect()
    }

    pub(crate) fn takes(&self, language: &Language) -> bool {
        let allowed = &self.submissions.languages;
        allowed.is_empty() || allowed.iter().any(|name| language.is_called(name))
    }

    /// Whether it is an output-only task, and the file at `path` is named like one of its outputs.
    pub(crate) fn takes_as_output(&self, path: &str) -> bool {
        self.submissions.output_names.contains(crate::ignored::base_name(path))
    }

    /// Adds to `key` all that the problem asks of a submission or adds to it.
    pub(crate) fn add_terms_to(&self, key: &mut Key) -> Result<()> {
        let SubmissionRules { languages, code_limit, harnesses, whole_programs, .. } = &self.submissions;
        let LimitRules { by_language, compile, .. } = &self.limits;
        let additions = self.additions()?;
        key.add(format!("{languages:?} {code_limit:?} {by_language:?} {compile:?} {whole_programs:?}"));
        for ((language, text), harness) in additions.harnesses.iter().zip(harnesses.values()) {
            key.add(language).add(text).add(harness.function.0.as_str());
        }
        for (name, tree) in &additions.included {
            key.add(name).add_tree(tree);
        }
        let graders = &self.submissions.graders;
        if !graders.files.is_empty() || !self.submissions.flags.is_empty() {
            key.add(format!("{:?} {} {:?}", graders.module, graders.preamble, self.submissions.flags));
        }
        self.assignment.add_to(key);
        self.libraries.add_to(key)
    }

    /// Adds to `key` all that decides a verdict, apart from the problem's programs.
    pub(crate) fn add_validation_to(&self, key: &mut Key) {
        key.add(self.validator_name())
            .add(self.puzzle().map_or("", |puzzle| puzzle.revision()))
            .add(format!("{} {}", self.validation.passes, !self.submissions.is_read_only))
            .add([u8::from(self.validation.shows_submission)]);
        if self.submissions.channel != Channel::Streams {
            key.add(format!("{:?}", self.submissions.channel));
        }
    }

    pub(crate) fn add(&mut self, program: Program) -> ProgramId {
        self.programs.push(program);
        self.programs.len() - 1
    }

    /// Reads the files of one of its programs or examples.
    pub(crate) fn read(&self, sources: &Sources) -> Result<Tree> {
        sources.read(&self.folder, &self.constants)
    }

    pub(crate) fn programs_in(&self, role: Role) -> impl Iterator<Item = ProgramId> {
        (0..self.programs.len()).filter(move |&program| self.programs[program].role == role)
    }

    pub(crate) fn interactor(&self) -> Option<ProgramId> {
        self.programs_in(Role::Interactor).next()
    }

    /// The programs that decide a verdict, in the order in which they run. An interactor is one of them.
    pub(crate) fn validators(&self) -> impl Iterator<Item = ProgramId> {
        self.programs_in(Role::Interactor).chain(self.programs_in(Role::Validator))
    }

    /// Its built-in validator, if it has one.
    pub(crate) fn puzzle(&self) -> Option<&dyn Validator> {
        self.tests.usual.puzzle().map(|(_, puzzle)| puzzle)
    }

    /// Whether a run leaves one output to be checked, as it does not in a dialogue or over several passes.
    pub(crate) fn has_outputs(&self) -> bool {
        self.validation.passes == 1 && self.tests.usual.checks.iter().any(Check::reads_output)
    }

    pub(crate) fn has_reference(&self) -> bool {
        !self.references.is_empty()
    }

    /// The error of a command that needs a generator or a reference.
    pub(crate) fn lacks(&self, role: Role) -> Error {
        (self.missing_program)(&self.folder, role)
    }

    fn additions(&self) -> Result<&Additions> {
        let read = || Additions::read(&self.submissions, &self.constants);
        self.additions.get_or_init(read).as_ref().map_err(Error::clone)
    }
}
