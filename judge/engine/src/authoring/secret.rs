//! Draws a problem's hidden tests from a secret, so that nobody else can make them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use super::generate::{DataFile, DataMaker};
use crate::error::{Error, Result};
use crate::format;
use crate::hash::Key;
use crate::location::Location;
use crate::problem::{Group, Implementation, Origin, Problem, Recipe, SEED_LIST};
use crate::run::Context;
use crate::text::{self, DATA_LIMIT};

/// A test is drawn again if it repeats another, or if a built-in puzzle cannot make or solve it.
const MOST_ATTEMPTS: u64 = 8;
/// This file says what the tests in a folder were made from.
const STAMP: &str = ".stamp";

/// The seeds that a generator can take. A generator may pick a test's size by a remainder of its seed, so a drawn seed
/// differs from the listed one by a multiple of `step`.
struct SeedSpace {
    end: u64,
    step: u64,
}

/// The step is a multiple of each number up to 16.
const BUILT_IN_SEEDS: SeedSpace = SeedSpace { end: 1 << 63, step: 720_720 };
/// A program may read its seed into a signed 32-bit number. The step is a multiple of each number up to 10.
const PROGRAM_SEEDS: SeedSpace = SeedSpace { end: 1 << 31, step: 2520 };

/// A test that is to be drawn.
struct Slot<'a> {
    group: &'a Group,
    listed: &'a Recipe,
    name: String,
}

/// Whether a secret would replace any of the problem's tests: those that are hidden and made from seeds, and those of
/// a group with `secret = true`.
pub fn has_drawable_tests(problem: &Problem) -> bool {
    let can_answer = problem.has_reference() || !problem.validation.needs_answers;
    can_answer && !problem.tests.is_drawn && !slots(problem).is_empty()
}

/// Writes the problem as a zip that [`crate::Catalog::find`] loads, with the tests that `secret` gives.
pub fn pack_with_secret_tests(context: &Context, secret: &str, zip: &mut File) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("judge-secret-").tempdir().map_err(Error::temporary)?;
    let tests = folder.path().join("tests");
    draw_secret_tests(context, secret, &tests)?;
    format::pack_with(context.problem, Some(&tests), zip)
}

/// Fills `folder` with the tests that `secret` gives, for [`Problem::use_secret_tests`], unless it has them already.
/// All else in it is removed.
pub fn draw_secret_tests(context: &Context, secret: &str, folder: &Path) -> Result<()> {
    let problem = context.problem;
    if secret.trim().is_empty() {
        return Err(Error::Request("the secret seed is empty".to_owned()));
    } else if !has_drawable_tests(problem) {
        let cause =
            "has no hidden tests that a generator makes from seeds, so a secret seed would change nothing";
        return Err(Error::Request(format!("{} {cause}", problem.id())));
    }
    let maker = DataMaker::new(context)?;
    let slots = slots(problem);
    let mut origin = maker.programs_key();
    origin.add(secret).add(env!("CARGO_PKG_VERSION"));
    for Slot { group, listed, name } in &slots {
        origin.add(&group.name).add(name).add(format!("{:?} {:?}", listed.origin, listed.secret_arguments));
        origin.add(format!("{:?}", group.settings.input_arguments));
        group.settings.add_to(&mut origin)?;
    }
    let stamp_file = Location::on_disk(folder).join(STAMP);
    if stamp(&origin, folder).is_ok_and(|stamp| stamp_file.holds(stamp.as_bytes())) {
        return Ok(());
    }
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).map_err(|error| Error::io(folder.display(), &error))?;
    let shown = Location::unpacked(folder, Path::new(&format!("the secret tests of {}", problem.id())));
    let list = draw(context, &maker, secret, &slots, &shown)?;
    write(&folder.join(SEED_LIST), &list)?;
    write(stamp_file.path(), &stamp(&origin, folder)?)
}

fn slots(problem: &Problem) -> Vec<Slot<'_>> {
    let mut slots = Vec::new();
    for group in problem.tests.groups().unwrap_or_default() {
        let names = group.drawn_names().into_iter();
        slots.extend(names.map(|(index, name)| Slot { group, listed: &group.recipes[index], name }));
    }
    slots
}

/// Makes the tests in `folder`, and gives the list of their seeds.
fn draw(
    context: &Context,
    maker: &DataMaker,
    secret: &str,
    slots: &[Slot],
    folder: &Location,
) -> Result<String> {
    let problem = context.problem;
    let mut list = String::new();
    let mut inputs = BTreeSet::new();
    let mut pending = Vec::from_iter(slots);
    for attempt in 1..=MOST_ATTEMPTS {
        let is_last = attempt == MOST_ATTEMPTS;
        let make = |slot: &&Slot| {
            let seed = slot.seed(problem, secret, attempt);
            let recipe = slot.listed.drawn(slot.name.clone(), seed, folder.join(&slot.group.name));
            let input = recipe.input_file(folder);
            match maker.make_one(&DataFile {
                input: input.clone(),
                recipe: Some(&recipe),
                settings: &slot.group.settings,
            }) {
                Ok(_) => Ok(Some((seed, Key::default().add(input.bytes(DATA_LIMIT)?).name()))),
                // A program may fail on one machine and not on another, and both must draw the same tests.
                Err(Error::Failed(_) | Error::File { .. }) if !is_last && !problem.has_programs() => Ok(None),
                Err(error) => Err(error),
            }
        };
        let made = context.stage("Drawing secret tests", &pending, make)?;
        for (slot, made) in std::mem::take(&mut pending).into_iter().zip(made) {
            match made {
                Some((seed, input)) if inputs.insert(input.clone()) || is_last => {
                    list += &format!("{}/{} {seed}\n", slot.group.name, slot.listed.name);
                }
                _ => pending.push(slot),
            }
        }
        if pending.is_empty() {
            break;
        }
    }
    Ok(list)
}

impl Slot<'_> {
    /// Each test's seed is a hash of its own, so one seed tells nothing of the others or of the secret. It must stay
    /// the same in every release, or a regrade would meet other tests.
    fn seed(&self, problem: &Problem, secret: &str, attempt: u64) -> u64 {
        let Origin::Seed(listed, call) = &self.listed.origin else { return 0 };
        let SeedSpace { end, step } = match problem.generators.get(&*call.generator) {
            Some(Implementation::Builtin(_)) => BUILT_IN_SEEDS,
            _ => PROGRAM_SEEDS,
        };
        let mut key = Key::default();
        key.add(secret).add(&self.group.name).add(&self.listed.name).add(attempt.to_le_bytes());
        let steps = 1 + key.number() % (end / step - 1);
        steps * step + listed % step
    }
}

/// A hash of the tests' `origin` and of the files in their `folder`, so that a damaged test is made again.
fn stamp(origin: &Key, folder: &Path) -> Result<String> {
    let mut key = origin.clone();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        if entry.file_type().is_file() && entry.file_name() != STAMP {
            key.add(entry.file_name().as_encoded_bytes())
                .add(Location::on_disk(entry.path()).bytes(DATA_LIMIT)?);
        }
    }
    Ok(key.name())
}

fn write(file: &Path, text: &str) -> Result<()> {
    text::replace(file, text.as_bytes()).map_err(|error| Error::io(file.display(), &error))
}
