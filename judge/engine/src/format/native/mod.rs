//! Makes a problem of its `problem.toml`, and names the line of whatever is wrong with that.

mod manifest;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml::Spanned;

use self::manifest::{GroupTable, Manifest, Objective, ProgramTable};
pub(crate) use self::manifest::{Harness, Scoring};
use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{self, Error};
use crate::location::Location;
use crate::plugin::Builtins;
use crate::problem::{
    Aggregation, Checker, Example, Group, Implementation, Kind, MOST_TESTS, Origin, Plan, Problem, Program,
    ProgramId, Protocol, Role, Scale,
};
use crate::validator::Matching;

pub(super) const MANIFEST: &str = "problem.toml";
const COMPARISONS: [&str; 3] = ["exact", "tokens", "float"];
const TOLERANCES: [&str; 3] = ["tolerance", "absolute_tolerance", "relative_tolerance"];

struct Loader<'a> {
    text: &'a Text,
    builtins: &'a Builtins,
    problem: Problem,
}

pub(super) fn load(
    id: String,
    folder: Location,
    data: Location,
    builtins: &Builtins,
) -> Result<Problem, Error> {
    let file = folder.join(MANIFEST);
    let text = Text::new(&file, file.read(SETTINGS_LIMIT)?.into_string()?);
    let mut manifest: Manifest = text.toml()?;
    let mut loader =
        Loader { text: &text, builtins, problem: Problem::new(id, Kind::Manifest, folder, data) };
    loader.rules(&mut manifest)?;
    loader.makers(&manifest)?;
    loader.judges(&manifest)?;
    if manifest.groups.get_ref().is_empty() {
        return Err(text.error(&manifest.groups, "`groups` is empty"));
    }
    let mut total = 0;
    for tests in manifest.groups.get_ref().iter().flat_map(|group| &group.tests) {
        total += tests.get_ref().count();
        if total > MOST_TESTS {
            return Err(text.error(
                tests,
                format!("with these, the problem has more than the limit of {MOST_TESTS} tests"),
            ));
        }
    }
    let mut groups = Vec::new();
    for table in manifest.groups.into_inner() {
        groups.push(loader.group(table, &groups)?);
    }
    let examples = Example::all_in(&loader.problem.folder.join("submissions"), true)?;
    Ok(Problem { plan: Plan::Groups(groups), examples, ..loader.problem })
}

impl Loader<'_> {
    /// What concerns the submissions.
    fn rules(&mut self, manifest: &mut Manifest) -> Result<(), Error> {
        let Self { text, problem, .. } = self;
        (problem.title, problem.scoring) = (manifest.title.clone(), manifest.scoring);
        problem.usual_case.scale = match manifest.scoring {
            Scoring::Points => Scale::UpTo(1.0),
            Scoring::Sum => Scale::From(0.0),
        };
        if let Some(objective) =
            manifest.objective.as_ref().filter(|given| *given.get_ref() == Objective::Min)
        {
            if manifest.scoring != Scoring::Sum {
                return Err(text.error(objective, "`objective = \"min\"` needs `scoring = \"sum\"`"));
            }
            problem.minimizes = true;
        }
        let timing = &mut problem.timing;
        let margins = &manifest.margins;
        for (factor, given) in
            [(&mut timing.accepted, &margins.accepted), (&mut timing.too_slow, &margins.too_slow)]
        {
            if let Some(given) = given.as_ref().filter(|given| !(1.0..=1000.0).contains(given.get_ref())) {
                return Err(text.error(given, "a margin is a factor from 1 to 1000"));
            }
            *factor = given.as_ref().map_or(*factor, |given| *given.get_ref());
        }

        problem.limits = manifest.limits;
        for (language, limits) in &manifest.language_limits {
            problem.language_limits.push((language.get_ref().clone(), *limits));
        }
        problem.languages = manifest.languages.iter().map(|name| name.get_ref().clone()).collect();
        for name in manifest.languages.iter().chain(manifest.language_limits.keys()) {
            problem.named_languages.push((name.get_ref().clone(), text.place(name.span().start)));
        }
        for harness in manifest.harness.values() {
            check_name("harness file", harness.file.get_ref())
                .map_err(|cause| text.error(&harness.file, cause))?;
        }
        if let Some(key) = manifest.whole_programs.as_ref().filter(|key| !key.get_ref()) {
            if manifest.harness.is_empty() {
                return Err(text.error(key, "`whole_programs = false` needs a `harness`"));
            } else if problem.languages.is_empty() {
                // A program in any other language could only be a whole one.
                problem.languages = manifest.harness.keys().cloned().collect();
            }
        }
        problem.whole_programs = value(&manifest.whole_programs);
        // Anyone who has the binary has a built-in reference too.
        let is_built_in = manifest.reference.as_ref().is_some_and(|table| table.get_ref().program.is_none());
        problem.reveals_answers = manifest.reveal_answers.unwrap_or(is_built_in);
        problem.harnesses = std::mem::take(&mut manifest.harness);
        Ok(())
    }

    /// What makes and checks the test data.
    fn makers(&mut self, manifest: &Manifest) -> Result<(), Error> {
        let named = manifest.generators.iter().map(|(name, table)| (name.as_str(), table));
        for (name, table) in manifest.generator.iter().map(|table| ("", table)).chain(named) {
            let maker = self.maker(table, Role::Generator, &self.builtins.generators)?;
            self.problem.generators.insert(name.to_owned(), maker);
        }
        for table in &manifest.input_validators {
            let program = self.program(table, Role::InputValidator, &[])?;
            self.problem.input_validators.push(program);
        }
        if let Some(table) = &manifest.reference {
            self.problem.references = vec![self.maker(table, Role::Reference, &self.builtins.solvers)?];
        }
        Ok(())
    }

    /// What decides whether an output is right.
    fn judges(&mut self, manifest: &Manifest) -> Result<(), Error> {
        if let Some(table) = &manifest.interactor {
            let interactor = self.program(table, Role::Interactor, &["protocol"])?;
            (self.problem.interactor, self.problem.checker) =
                (Some(interactor), Checker::Programs(Vec::new()));
            self.problem.needs_answers = false;
            if let Some(validator) = &manifest.validator
                && self.problem.programs[interactor].protocol == Protocol::Icpc
            {
                let cause = "the interactor gives the verdict; only one with `protocol = \"testlib\"` has a validator";
                return Err(self.text.error(validator, cause));
            }
        }
        if let Some(table) = &manifest.validator {
            (self.problem.checker, self.problem.needs_answers) = self.validator(table)?;
        }
        if let Some(passes) = &manifest.passes {
            let judge = self.problem.judges().next().map(|judge| self.problem.programs[judge].protocol);
            if judge != Some(Protocol::Icpc) || !(1..=1000).contains(passes.get_ref()) {
                let cause =
                    "`passes` is from 1 to 1000, and needs a program of the ICPC protocol to judge them";
                return Err(self.text.error(passes, cause));
            }
            self.problem.passes = *passes.get_ref();
        }
        Ok(())
    }

    /// With whether it needs answers.
    fn validator(&mut self, table: &Spanned<ProgramTable>) -> Result<(Checker, bool), Error> {
        let keys = table.get_ref();
        let Some(builtin) = keys.builtin.as_ref().filter(|_| keys.program.is_none()) else {
            let program = self.program(table, Role::Validator, &["protocol", "needs_answer"])?;
            let needs_answers =
                keys.needs_answer.as_ref().map_or(self.problem.has_reference(), |key| *key.get_ref());
            return Ok((Checker::Programs(vec![program]), needs_answers));
        };
        let name = builtin.get_ref().as_str();
        if self.builtins.validators.contains_key(name) || !COMPARISONS.contains(&name) {
            let puzzle =
                self.builtin(table, builtin, Role::Validator, &self.builtins.validators, &COMPARISONS)?;
            return Ok((Checker::Puzzle(name.to_owned(), puzzle), false));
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
        let ignores_case = keys.ignore_case.as_ref().is_some_and(|key| *key.get_ref());
        self.problem.usual_case.matching =
            Matching { ignores_case, keeps_spaces: name == "exact", absolute, relative };
        Ok((Checker::Matching, true))
    }

    fn maker<T: ?Sized>(
        &mut self,
        table: &Spanned<ProgramTable>,
        role: Role,
        known: &BTreeMap<&str, Arc<T>>,
    ) -> Result<Implementation<T>, Error> {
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
    ) -> Result<Arc<T>, Error> {
        let found = known.get(name.get_ref().as_str()).cloned().ok_or_else(|| {
            let names: Vec<&str> = known.keys().chain(others).copied().collect();
            self.text.error(name, error::unknown(&format!("builtin {}", role.name()), name.get_ref(), &names))
        })?;
        self.allow(table, &["builtin"], &format!("`{}`", name.get_ref())).map(|()| found)
    }

    fn program(
        &mut self,
        table: &Spanned<ProgramTable>,
        role: Role,
        more_keys: &[&str],
    ) -> Result<ProgramId, Error> {
        let keys = table.get_ref();
        let Some(path) = &keys.program else {
            return Err(self.text.error(table, format!("the {} needs the key `program`", role.name())));
        };
        let allowed = [&["program", "language", "entry", "args", "limits"], more_keys].concat();
        self.allow(table, &allowed, &format!("the {}'s `program`", role.name()))?;
        let location = self.problem.folder.join(path.get_ref());
        if path.get_ref().is_empty() || !(location.is_file() || location.is_dir()) {
            return Err(self.text.error(path, format!("`program`: there is no file or folder {location}")));
        }
        let mut helper = Program::new(role, location);
        if let Some(name) = &keys.language {
            self.problem.named_languages.push((name.get_ref().clone(), self.text.place(name.span().start)));
        }
        helper.sources.language = value(&keys.language);
        helper.sources.entry = value(&keys.entry);
        helper.protocol = value(&keys.protocol).unwrap_or_default();
        helper.arguments = value(&keys.args).unwrap_or_default();
        helper.limits = value(&keys.limits).unwrap_or_default().applied_to(helper.limits);
        helper.has_own_limits = keys.limits.is_some();
        Ok(self.problem.add(helper))
    }

    fn allow(&self, table: &Spanned<ProgramTable>, allowed: &[&str], what: &str) -> Result<(), Error> {
        match table.get_ref().keys().find(|(key, _)| !allowed.contains(key)) {
            Some((key, at)) => Err(self.text.error_at(at, format!("`{key}` does not go with {what}"))),
            None => Ok(()),
        }
    }

    fn group(&self, table: GroupTable, earlier: &[Group]) -> Result<Group, Error> {
        let text = self.text;
        let name = table.name.get_ref();
        let is_earlier = |name: &String| earlier.iter().any(|group| group.name == *name);
        check_name("group", name).map_err(|cause| text.error(&table.name, cause))?;
        if is_earlier(name) {
            return Err(text.error(&table.name, format!("the group name `{name}` is used twice")));
        } else if let Some(points) =
            table.points.as_ref().filter(|points| !(0.0..=1e15).contains(points.get_ref()))
        {
            return Err(
                text.error(points, format!("`points` of group `{name}` must be a number from 0 to 1e15"))
            );
        } else if let Some(other) = table.requires.iter().find(|other| !is_earlier(other.get_ref())) {
            return Err(
                text.error(other, format!("`requires`: no earlier group is called `{}`", other.get_ref()))
            );
        } else if let Some(key) =
            table.validator_args.as_ref().filter(|_| self.problem.judges().next().is_none())
        {
            return Err(
                text.error(key, "`validator_args` needs a validator or interactor that is a `program`")
            );
        } else if let Some(key) = table.aggregate.as_ref().filter(|key| *key.get_ref() == Aggregation::All)
            && table.points.is_none()
        {
            return Err(text.error(key, "`aggregate = \"all\"` needs the group's `points`"));
        }
        let mut group = Group {
            points: value(&table.points),
            aggregation: value(&table.aggregate).unwrap_or_default(),
            gate: table.gate,
            requires: table.requires.into_iter().map(Spanned::into_inner).collect(),
            hidden: table.hidden,
            ..Group::plain(name, &self.problem)
        };
        group.case.validator_arguments = value(&table.validator_args).unwrap_or_default().into();
        group.case.input_arguments = table.input_args.into();

        let mut names = BTreeSet::new();
        for tests in table.tests {
            let recipes = tests.get_ref().recipes();
            for recipe in &recipes {
                check_name("test", &recipe.name).map_err(|cause| text.error(&tests, cause))?;
                if !names.insert(recipe.name.clone()) {
                    return Err(text.error(&tests, format!("the test name `{}` is used twice", recipe.name)));
                } else if let Origin::Seed(_, variety) = &recipe.origin
                    && !variety.generator.is_empty()
                    && !self.problem.generators.contains_key(&*variety.generator)
                {
                    return Err(text.error(
                        &tests,
                        format!("`generator`: there is no [generators.{}]", variety.generator),
                    ));
                }
            }
            group.recipes.extend(recipes);
        }
        Ok(group)
    }
}

fn value<T: Clone>(key: &Option<Spanned<T>>) -> Option<T> {
    key.as_ref().map(|key| key.get_ref().clone())
}

/// Names become paths, so they must not lead out of their folder.
pub(super) fn check_name(kind: &str, name: &str) -> Result<(), String> {
    let is_plain = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    if name.is_empty() || name.starts_with('.') || !name.chars().all(is_plain) {
        return Err(format!("the {kind} name {name:?} must be letters, digits, `-`, `_` and inner dots"));
    }
    Ok(())
}
