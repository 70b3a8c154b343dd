//! Loads a problem from its `problem.toml`. Every error names the line that is at fault.

mod alternatives;
mod assignment;
mod libraries;
mod manifest;
mod names;
mod test_table;
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml::Spanned;

use self::manifest::{GroupTable, Manifest, Objective, ProgramTable};
pub(super) use self::names::check_name;
use super::examples;
use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{self, Error, Result};
use crate::location::Location;
use crate::plugin::Builtins;
use crate::problem::{
    Aggregation, Check, Comparison, Group, Harness, Implementation, Listing, MOST_TESTS, Matching, Method,
    Origin, Problem, Program, ProgramId, Protocol, Role, SECRET_FOLDER, Scale, Scoring,
};

pub(super) const MANIFEST: &str = "problem.toml";
const COMPARISONS: [&str; 6] = ["exact", "tokens", "float", "contains", "regex", "lines"];
const TOLERANCES: [&str; 3] = ["tolerance", "absolute_tolerance", "relative_tolerance"];

struct Loader<'a> {
    text: &'a Text,
    builtins: &'a Builtins,
    problem: Problem,
}

pub(super) fn load(id: String, folder: Location, data: Location, builtins: &Builtins) -> Result<Problem> {
    let file = folder.join(MANIFEST);
    let text = Text::new(&file, file.read(SETTINGS_LIMIT)?.into_string()?);
    let manifest: Manifest = text.toml()?;
    let mut loader = Loader { text: &text, builtins, problem: Problem::new(id, folder, data) };
    loader.read_basics(&manifest)?;
    loader.read_submission_rules(&manifest)?;
    libraries::read(&mut loader.problem, &manifest.libraries, &text)?;
    loader.read_data_programs(&manifest)?;
    loader.read_validators(&manifest)?;
    let building = manifest.building(assignment::has_layout(&loader.problem, &manifest));
    let commands = tests::read(&manifest.tests, &text, &loader.problem.folder, building)?;
    let layout = assignment::read(&mut loader.problem, &manifest, &commands, &text)?;
    loader.problem.tests.listed.tests.extend(commands.tests);
    let listed = &loader.problem.tests.listed;
    let has_listed_tests = layout.is_some() || listed.awaits_discovery || !listed.tests.is_empty();
    match &manifest.groups {
        _ if has_listed_tests => {}
        _ if manifest.title.is_none() => return Err(text.error_on(Some(1), "missing field `title`")),
        None => {
            return Err(text.error_on(Some(1), "missing field `groups`, and the folder has no unit tests"));
        }
        Some(groups) if groups.get_ref().is_empty() => return Err(text.error(groups, "`groups` is empty")),
        Some(_) => {}
    }
    let tables = manifest.groups.map(Spanned::into_inner).unwrap_or_default();
    let mut total = 0;
    for tests in tables.iter().flat_map(|group| &group.tests) {
        total += tests.get_ref().count();
        if total > MOST_TESTS {
            let cause = format!("with these, the problem has more than the limit of {MOST_TESTS} tests");
            return Err(text.error(tests, cause));
        }
    }
    let mut groups = Vec::new();
    for table in tables {
        groups.push(loader.group(table, &groups)?);
    }
    let mut problem = loader.problem;
    let has_inputs = |group: &Group| {
        !group.recipes.is_empty()
            || (group.patterns.is_empty() && problem.tests.data.join(&group.name).is_dir())
    };
    let (of_inputs, listed): (Vec<_>, _) =
        groups.into_iter().partition(|group| !has_listed_tests || has_inputs(group));
    let is_listed = |name: &String| listed.iter().any(|other: &Group| other.name == *name);
    if let Some(group) =
        of_inputs.iter().find(|group| !group.patterns.is_empty() || group.requires.iter().any(is_listed))
    {
        let cause = "a group of inputs cannot have `match`, or require a group of unit tests or commands";
        return Err(Error::file(&group.place, cause));
    }
    if of_inputs.is_empty() {
        super::unit_tests::use_listed_tests(&mut problem);
        // A course usually publishes an assignment's text elsewhere.
        problem.statement.take_if(|file| !file.is_file());
    } else if problem.assignment.is_folder && problem.assignment.program.is_empty() {
        let cause = "a group of inputs needs `program` under [build], which starts the built program";
        return Err(Error::file(&of_inputs[0].place, cause));
    }
    problem.tests.listing = Listing::Groups(of_inputs);
    let secret_tests = problem.tests.data.join(SECRET_FOLDER);
    if secret_tests.is_dir() {
        problem.tests.use_secret_tests(&secret_tests)?;
    }
    if !listed.is_empty() {
        problem.tests.listed.groups = listed;
    }
    if let Some(layout) = layout {
        layout.add_to(&mut problem);
    }
    problem.verification.examples = examples::read(&problem.folder.join("submissions"), true)?;
    Ok(problem)
}

impl Loader<'_> {
    /// Reads the title, the scoring and the limits, and sets what holds for every problem of this format.
    fn read_basics(&mut self, manifest: &Manifest) -> Result<()> {
        let Self { text, problem, .. } = self;
        if problem.statement.replace(problem.folder.join("statement.md")).is_none() {
            problem.verification.warnings.push(("problem", "it has no statement".to_owned()));
        }
        problem.missing_program = |folder, role| {
            Error::file(folder.join(MANIFEST), format!("it has no [{role}], which this command needs"))
        };
        problem.validation.answers_are_outputs = true;
        // Anyone who has the binary has a built-in reference too, so its answers are no secret.
        let is_built_in = manifest.reference.as_ref().is_some_and(|table| table.get_ref().program.is_none());
        problem.validation.reveals_answers = manifest.reveal_answers.unwrap_or(is_built_in);
        problem.title = manifest.title.clone().unwrap_or(problem.id.clone());
        problem.tests.scoring = manifest.scoring;
        problem.tests.usual.scale = match manifest.scoring {
            Scoring::Points => Scale::UpTo(1.0),
            Scoring::Sum => Scale::From(0.0),
        };
        if let Some(objective) = &manifest.objective {
            problem.minimizes = *objective.get_ref() == Objective::Min;
            if problem.minimizes && manifest.scoring != Scoring::Sum {
                return Err(text.error(objective, "`objective = \"min\"` needs `scoring = \"sum\"`"));
            }
        }
        let margin = |key: &Option<Spanned<f64>>, usual: f64| match key {
            Some(key) if !(1.0..=1000.0).contains(key.get_ref()) => {
                Err(text.error(key, "a margin is a factor from 1 to 1000"))
            }
            _ => Ok(value(key).unwrap_or(usual)),
        };
        let limits = &mut problem.limits;
        limits.timing.accepted = margin(&manifest.margins.accepted, limits.timing.accepted)?;
        limits.timing.too_slow = margin(&manifest.margins.too_slow, limits.timing.too_slow)?;
        limits.run = manifest.limits;
        for (language, changes) in &manifest.language_limits {
            limits.by_language.push((language.get_ref().clone(), *changes));
        }
        Ok(())
    }

    fn read_submission_rules(&mut self, manifest: &Manifest) -> Result<()> {
        let Self { text, problem, .. } = self;
        let rules = &mut problem.submissions;
        rules.languages = manifest.languages.iter().map(|name| name.get_ref().clone()).collect();
        for name in manifest.languages.iter().chain(manifest.language_limits.keys()) {
            problem.named_languages.push((name.get_ref().clone(), text.place(name.span().start)));
        }
        for (language, table) in &manifest.harness {
            check_name("harness file", table.file.get_ref())
                .map_err(|cause| text.error(&table.file, cause))?;
            let file = problem.folder.join(table.file.get_ref());
            rules.harnesses.insert(language.clone(), Harness { file, function: table.function.clone() });
        }
        if let Some(key) = manifest.whole_programs.as_ref().filter(|key| !key.get_ref()) {
            if manifest.harness.is_empty() {
                return Err(text.error(key, "`whole_programs = false` needs a `harness`"));
            } else if rules.languages.is_empty() {
                // A program in any other language could only be a whole one.
                rules.languages = manifest.harness.keys().cloned().collect();
            }
        }
        rules.whole_programs = value(&manifest.whole_programs);
        Ok(())
    }

    /// Reads the generators, the input validators and the reference.
    fn read_data_programs(&mut self, manifest: &Manifest) -> Result<()> {
        let named = manifest.generators.iter().map(|(name, table)| (name.as_str(), table));
        for (name, table) in manifest.generator.iter().map(|table| ("", table)).chain(named) {
            let generator = self.implementation(table, Role::Generator, &self.builtins.generators)?;
            self.problem.generators.insert(name.to_owned(), generator);
        }
        for table in &manifest.input_validators {
            self.program(table, Role::InputValidator, &[])?;
        }
        if let Some(table) = &manifest.reference {
            self.problem.references =
                vec![self.implementation(table, Role::Reference, &self.builtins.solvers)?];
        }
        Ok(())
    }

    /// Reads the interactor and the validator.
    fn read_validators(&mut self, manifest: &Manifest) -> Result<()> {
        if let Some(table) = &manifest.interactor {
            let interactor = self.program(table, Role::Interactor, &["protocol"])?;
            self.problem.tests.usual.check_output_by([]);
            self.problem.validation.needs_answers = false;
            if let Some(validator) = &manifest.validator
                && self.problem.programs[interactor].protocol == Protocol::Icpc
            {
                let cause = "the interactor gives the verdict; only one with `protocol = \"testlib\"` has a validator";
                return Err(self.text.error(validator, cause));
            }
        }
        if let Some(table) = &manifest.validator {
            let check = self.output_check(table)?;
            self.problem.validation.needs_answers = match check {
                Check::Program(_) => {
                    value(&table.get_ref().needs_answer).unwrap_or(self.problem.has_reference())
                }
                _ => matches!(check, Check::Matching(_) | Check::Comparison(_)),
            };
            if let Check::Comparison(Comparison { method: Method::Regex, .. }) = check {
                if let Some(reference) = &manifest.reference {
                    let cause =
                        "with `regex`, the answers are regular expressions, which no reference can make";
                    return Err(self.text.error(reference, cause));
                }
                self.problem.validation.answers_are_outputs = false;
            }
            self.problem.tests.usual.check_output_by([check]);
        }
        if let Some(passes) = &manifest.passes {
            let protocol =
                self.problem.validators().next().map(|first| self.problem.programs[first].protocol);
            if protocol != Some(Protocol::Icpc) || !(1..=1000).contains(passes.get_ref()) {
                let cause =
                    "`passes` is from 1 to 1000, and needs a program of the ICPC protocol to judge them";
                return Err(self.text.error(passes, cause));
            }
            self.problem.validation.passes = *passes.get_ref();
        }
        Ok(())
    }

    fn output_check(&mut self, table: &Spanned<ProgramTable>) -> Result<Check> {
        let keys = table.get_ref();
        let Some(builtin) = keys.builtin.as_ref().filter(|_| keys.program.is_none()) else {
            return self.program(table, Role::Validator, &["protocol", "needs_answer"]).map(Check::Program);
        };
        let name = builtin.get_ref().as_str();
        if self.builtins.validators.contains_key(name) || !COMPARISONS.contains(&name) {
            let puzzle =
                self.builtin(table, builtin, Role::Validator, &self.builtins.validators, &COMPARISONS)?;
            return Ok(Check::Puzzle(name.to_owned(), puzzle));
        }
        let tolerances = if name == "float" { &TOLERANCES[..] } else { &[] };
        self.allow(table, &[&["builtin", "ignore_case"], tolerances].concat(), &format!("`{name}`"))?;
        let tolerance = |own: &Option<Spanned<f64>>| match own.as_ref().or(keys.tolerance.as_ref()) {
            Some(given) if !(0.0..f64::INFINITY).contains(given.get_ref()) => {
                Err(self.text.error(given, "a tolerance is a number from 0 up"))
            }
            given => Ok(given.map(|given| *given.get_ref())),
        };
        let absolute = tolerance(&keys.absolute_tolerance)?;
        let relative = tolerance(&keys.relative_tolerance)?;
        if name == "float" && absolute.or(relative).is_none() {
            return Err(self.text.error(builtin, "`float` needs a `tolerance`, such as 1e-6"));
        }
        let ignores_case = value(&keys.ignore_case).unwrap_or(false);
        let searching = |method: Method| Check::Comparison(Comparison { ignores_case, ..method.into() });
        Ok(match name {
            "contains" => searching(Method::Contains),
            "regex" => searching(Method::Regex),
            "lines" => searching(Method::Lines),
            _ => {
                Check::Matching(Matching { ignores_case, keeps_spaces: name == "exact", absolute, relative })
            }
        })
    }

    fn implementation<T: ?Sized>(
        &mut self,
        table: &Spanned<ProgramTable>,
        role: Role,
        known: &BTreeMap<&str, Arc<T>>,
    ) -> Result<Implementation<T>> {
        match table.get_ref() {
            ProgramTable { builtin: Some(name), program: None, .. } => {
                self.builtin(table, name, role, known, &[]).map(Implementation::Builtin)
            }
            _ => self.program(table, role, &[]).map(Implementation::Program),
        }
    }

    fn builtin<T: ?Sized>(
        &self,
        table: &Spanned<ProgramTable>,
        name: &Spanned<String>,
        role: Role,
        known: &BTreeMap<&str, Arc<T>>,
        others: &[&str],
    ) -> Result<Arc<T>> {
        let found = known.get(name.get_ref().as_str()).cloned().ok_or_else(|| {
            let names: Vec<&str> = known.keys().chain(others).copied().collect();
            self.text.error(name, error::unknown(&format!("builtin {role}"), name.get_ref(), &names))
        })?;
        self.allow(table, &["builtin"], &format!("`{}`", name.get_ref())).map(|()| found)
    }

    fn program(
        &mut self,
        table: &Spanned<ProgramTable>,
        role: Role,
        more_keys: &[&str],
    ) -> Result<ProgramId> {
        let keys = table.get_ref();
        let Some(path) = &keys.program else {
            return Err(self.text.error(table, format!("the {role} needs the key `program`")));
        };
        let allowed = [&["program", "language", "entry", "args", "limits"], more_keys].concat();
        self.allow(table, &allowed, &format!("the {role}'s `program`"))?;
        let location = self.problem.folder.join(path.get_ref());
        if path.get_ref().is_empty() || !(location.is_file() || location.is_dir()) {
            return Err(self.text.error(path, format!("`program`: there is no file or folder {location}")));
        }
        let mut program = Program::new(role, location);
        if let Some(name) = &keys.language {
            self.problem.named_languages.push((name.get_ref().clone(), self.text.place(name.span().start)));
        }
        program.sources.language = value(&keys.language);
        program.sources.entry = value(&keys.entry);
        program.protocol = value(&keys.protocol).unwrap_or_default();
        program.arguments = value(&keys.args).unwrap_or_default();
        program.limits = value(&keys.limits).unwrap_or_default().applied_to(program.limits);
        program.has_own_limits = keys.limits.is_some();
        Ok(self.problem.add(program))
    }

    /// Refuses any key that is not `allowed` together with `what`.
    fn allow(&self, table: &Spanned<ProgramTable>, allowed: &[&str], what: &str) -> Result<()> {
        match table.get_ref().keys().find(|(key, _)| !allowed.contains(key)) {
            Some((key, at)) => Err(self.text.error_at(at, format!("`{key}` does not go with {what}"))),
            None => Ok(()),
        }
    }

    fn group(&self, table: GroupTable, earlier: &[Group]) -> Result<Group> {
        let text = self.text;
        let name = table.name.get_ref();
        let is_earlier = |name: &String| earlier.iter().any(|group| group.name == *name);
        check_name("group", name).map_err(|cause| text.error(&table.name, cause))?;
        if is_earlier(name) {
            return Err(text.error(&table.name, format!("the group name `{name}` is used twice")));
        } else if let Some(key) = table.points.as_ref().filter(|key| !(0.0..=1e15).contains(key.get_ref())) {
            let cause = format!("`points` of group `{name}` must be a number from 0 to 1e15");
            return Err(text.error(key, cause));
        } else if let Some(key) = table.requires.iter().find(|key| !is_earlier(key.get_ref())) {
            let other = key.get_ref();
            return Err(text.error(key, format!("`requires`: no earlier group is called `{other}`")));
        } else if let (Some(key), None) = (&table.validator_args, self.problem.validators().next()) {
            let cause = "`validator_args` needs a validator or interactor that is a `program`";
            return Err(text.error(key, cause));
        } else if let (Some(key), None) = (&table.aggregate, &table.points)
            && *key.get_ref() == Aggregation::All
        {
            return Err(text.error(key, "`aggregate = \"all\"` needs the group's `points`"));
        }
        let mut group = Group {
            points: value(&table.points),
            aggregation: value(&table.aggregate).unwrap_or_default(),
            gate: table.gate,
            requires: table.requires.into_iter().map(Spanned::into_inner).collect(),
            hidden: table.hidden,
            is_secret: value(&table.secret).unwrap_or(false),
            patterns: table.patterns,
            place: text.place(table.name.span().start),
            ..self.problem.tests.group(name)
        };
        group.settings.validator_arguments = value(&table.validator_args).unwrap_or_default().into();
        group.settings.input_arguments = table.input_args.into();

        let mut names = BTreeSet::new();
        for tests in table.tests {
            let recipes = tests.get_ref().recipes();
            for recipe in &recipes {
                check_name("test", &recipe.name).map_err(|cause| text.error(&tests, cause))?;
                if !names.insert(recipe.name.clone()) {
                    return Err(text.error(&tests, format!("the test name `{}` is used twice", recipe.name)));
                } else if let Origin::Seed(_, call) = &recipe.origin
                    && !call.generator.is_empty()
                    && !self.problem.generators.contains_key(&*call.generator)
                {
                    let cause = format!("`generator`: there is no [generators.{}]", call.generator);
                    return Err(text.error(&tests, cause));
                }
            }
            group.recipes.extend(recipes);
        }
        if let Some(key) = table.secret.filter(|_| group.is_secret)
            && (group.hidden != Some(false) || group.drawn_names().is_empty())
        {
            return Err(text.error(&key, "`secret` is for a group with seeds that has `hidden = false`"));
        }
        Ok(group)
    }
}

fn value<T: Clone>(key: &Option<Spanned<T>>) -> Option<T> {
    key.as_ref().map(|key| key.get_ref().clone())
}
