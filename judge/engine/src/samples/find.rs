//! Looks for the samples of a source, and for the settings that they are run with.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::companion::{MOST_SAMPLES, ReceivedProblem};
use super::names::{Part, SampleName};
use super::owners::{Owner, owners};
use super::settings::{SETTINGS_FILE, Settings};
use super::stamps::Stamps;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::submission::Submission;
use crate::text::{self, Document};

/// Tools and people keep samples in folders of these names.
const SAMPLE_FOLDERS: [&str; 7] =
    ["test", "tests", "testcases", "sample", "samples", "examples", "data/sample"];
/// Each pair is a folder of inputs and the folder of their answers.
const SPLIT_FOLDERS: [(&str, &str); 2] = [("in", "out"), ("input", "output")];

pub(super) struct Sample {
    /// The input's path, or for a sample of cph, its number.
    pub(super) name: String,
    pub(super) input: Content,
    pub(super) answer: Option<Content>,
}

pub(super) enum Content {
    File(PathBuf),
    Text(String),
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) samples: Vec<Sample>,
    pub(super) settings: Settings,
    /// These sentences tell the user what was found and is not used.
    pub(super) notes: Vec<String>,
}

/// An input with its answer.
struct Pair {
    name: SampleName,
    input: PathBuf,
    answer: Option<PathBuf>,
}

struct Search<'a> {
    source: Location,
    stamps: &'a mut Stamps,
    found: Found,
}

impl Content {
    pub(super) fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => Document::open(path)?.into_clean(),
            Self::Text(content) => Ok(text::with_line_end(content)),
        }
    }
}

/// Finds the samples of `source`. If the user has `named` any files or folders, only those are taken.
pub(super) fn find(config: &Config, source: &Path, named: &[PathBuf], stamps: &mut Stamps) -> Result<Found> {
    let mut search = Search { source: Location::on_disk(source), stamps, found: Found::default() };
    let stored = search.stored_by_cph()?;
    search.read_settings(stored.as_ref())?;
    if named.is_empty() {
        search.add_own(config)?;
        stored.into_iter().for_each(|problem| search.add_stored(problem));
    }
    named.iter().try_for_each(|path| search.add_named(&Location::on_disk(path)))?;
    if search.found.samples.len() > MOST_SAMPLES {
        return Err(Error::file(
            source.display(),
            format!("it has more than the limit of {MOST_SAMPLES} samples"),
        ));
    }
    Ok(search.found)
}

/// Finds only the settings of `source`.
pub(super) fn find_settings(source: &Path) -> Result<Settings> {
    let stamps = &mut Stamps::default();
    let mut search = Search { source: Location::on_disk(source), stamps, found: Found::default() };
    let stored = search.stored_by_cph()?;
    search.read_settings(stored.as_ref())?;
    Ok(search.found.settings)
}

impl Search<'_> {
    /// Takes the settings in the folder with the source's name, or else beside the source, or else those of cph.
    fn read_settings(&mut self, stored: Option<&ReceivedProblem>) -> Result<()> {
        self.found.settings = stored.map(ReceivedProblem::settings).unwrap_or_default();
        let folder = self.source.parent();
        for file in [folder.join(self.source.stem()), folder].map(|folder| folder.join(SETTINGS_FILE)) {
            self.stamps.note(file.path());
            if file.is_file() {
                self.found.settings = Settings::read(file.path())?;
                break;
            }
        }
        Ok(())
    }

    fn add_own(&mut self, config: &Config) -> Result<()> {
        let folder = self.source.parent();
        let stem = self.source.stem();
        let is_source = |file: &&Location| Submission::is_source(config, &file.name());
        let stems = Vec::from_iter(self.files(&folder)?.iter().filter(is_source).map(Location::stem));
        let pairs = self.pairs_around(&folder)?;
        let owners = owners(&stem, &stems, &Vec::from_iter(pairs.iter().map(|pair| &pair.name.label[..])));
        let mut left_out = Vec::new();
        for (pair, owner) in pairs.into_iter().zip(owners) {
            match owner {
                Owner::Source | Owner::Anyone => self.add(pair),
                Owner::OtherProblem => left_out.push(pair.input.display().to_string()),
                Owner::OtherSource => {}
            }
        }
        if let Some(first) = left_out.first() {
            let more =
                if left_out.len() > 1 { format!(" and {} more", left_out.len() - 1) } else { String::new() };
            self.found.notes.push(format!("Left out, as named after another problem: {first}{more}."));
        }

        // All that lies in a folder with the source's name is its own.
        let mut own_folders = Vec::from(SAMPLE_FOLDERS.map(|name| folder.join(name).join(&stem)));
        own_folders.extend((!SAMPLE_FOLDERS.contains(&&*stem)).then(|| folder.join(&stem)));
        for own in own_folders {
            self.pairs_around(&own)?.into_iter().for_each(|pair| self.add(pair));
        }
        Ok(())
    }

    fn add_named(&mut self, place: &Location) -> Result<()> {
        self.stamps.note(place.path());
        if place.is_dir() {
            self.pairs_around(place)?.into_iter().for_each(|pair| self.add(pair));
            return Ok(());
        }
        place.path().metadata().map_err(|error| Error::io(place, &error))?;
        let mut neighbours = self.pairs_in(&place.parent())?;
        neighbours.extend(self.pairs_around(&place.parent().parent()).unwrap_or_default());
        let answer =
            neighbours.into_iter().filter(|pair| pair.input == place.path()).find_map(|pair| pair.answer);
        self.add_files(place.path().to_owned(), answer);
        Ok(())
    }

    fn add(&mut self, pair: Pair) {
        self.add_files(pair.input, pair.answer);
    }

    fn add_files(&mut self, input: PathBuf, answer: Option<PathBuf>) {
        answer.iter().chain([&input]).for_each(|file| self.stamps.note(file));
        let name = input.display().to_string();
        self.found.samples.push(Sample {
            name,
            input: Content::File(input),
            answer: answer.map(Content::File),
        });
    }

    /// In cph, a sample whose answer has not been typed in has an empty one.
    fn add_stored(&mut self, problem: ReceivedProblem) {
        if let Some(checker) = problem.custom_checker_path.filter(|path| !path.is_empty()) {
            self.found.notes.push(format!("The checker that cph names is not run: {checker:.200}."));
        }
        for (sample, number) in problem.tests.into_iter().zip(1..) {
            let answer = (!sample.output.trim().is_empty()).then_some(Content::Text(sample.output));
            self.found.samples.push(Sample {
                name: format!("cph {number}"),
                input: Content::Text(sample.input),
                answer,
            });
        }
    }

    /// cph names its file after a hash of the source's path, so a folder that was moved can have several. The one
    /// for the present path counts, or else the newest.
    fn stored_by_cph(&mut self) -> Result<Option<ReceivedProblem>> {
        let folder = self.source.parent().join(".cph");
        self.stamps.note(folder.path());
        let prefix = format!(".{}_", self.source.name());
        let own_path = self.source.path().canonicalize().ok();
        let mut candidates = Vec::new();
        for entry in std::fs::read_dir(folder.path()).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.strip_prefix(&prefix).is_some_and(|rest| regex!(r"^[0-9a-f]+\.prob$").is_match(rest)) {
                continue;
            }
            let path = entry.path();
            self.stamps.note(&path);
            let bytes = Document::open_up_to(&path, ReceivedProblem::SIZE_LIMIT)?.into_bytes()?;
            let problem =
                ReceivedProblem::parse(&bytes).map_err(|cause| Error::file(path.display(), cause))?;
            let modified = entry.metadata().and_then(|metadata| metadata.modified()).ok();
            candidates.push(((problem.src_path == own_path, modified), problem));
        }
        Ok(candidates.into_iter().max_by_key(|(rank, _)| *rank).map(|(_, problem)| problem))
    }

    /// The samples in `folder` and in its usual folders for them.
    fn pairs_around(&mut self, folder: &Location) -> Result<Vec<Pair>> {
        let mut pairs = self.pairs_in(folder)?;
        if !folder.is_dir() {
            return Ok(pairs);
        }
        for name in SAMPLE_FOLDERS {
            pairs.extend(self.pairs_in(&folder.join(name))?);
        }
        for (inputs, answers) in SPLIT_FOLDERS {
            let mut files = Vec::new();
            for (name, part) in [(inputs, Part::Input), (answers, Part::Answer(0))] {
                let named = |file: Location| (SampleName::in_folder(&file.name(), part), file);
                files.extend(self.files(&folder.join(name))?.into_iter().map(named));
            }
            pairs.extend(paired(&files));
        }
        Ok(pairs)
    }

    fn pairs_in(&mut self, folder: &Location) -> Result<Vec<Pair>> {
        let named = |file: Location| Some((SampleName::parse(&file.name())?, file));
        let mut pairs = paired(&Vec::from_iter(self.files(folder)?.into_iter().filter_map(named)));
        pairs.retain(|pair| pair.answer.is_some() || pair.name.is_surely_input());
        Ok(pairs)
    }

    /// The files in a folder, which need not exist.
    fn files(&mut self, folder: &Location) -> Result<Vec<Location>> {
        self.stamps.note(folder.path());
        let is_there = Path::new(".").join(folder.path()).is_dir();
        let entries = if is_there { folder.entries()? } else { Vec::new() };
        Ok(entries.into_iter().filter(Location::is_file).collect())
    }
}

/// Gives each input the answer with the same label. Where `1.in` lies beside `in1.txt`, each keeps to its own form.
fn paired(files: &[(SampleName, Location)]) -> Vec<Pair> {
    let files = Vec::from_iter(files.iter().filter(|(_, file)| !is_built_program(file.path())));
    let mut by_label: BTreeMap<&[String], Vec<&(SampleName, Location)>> = BTreeMap::new();
    for &file in &files {
        by_label.entry(&file.0.label).or_default().push(file);
    }
    let pair = |(name, input): &&(SampleName, Location)| {
        let alike = &by_label[&name.label[..]];
        let is_only_input = alike.iter().filter(|(other, _)| other.part == Part::Input).count() == 1;
        let answers = alike.iter().filter(|(other, _)| other.part != Part::Input);
        let answer = answers
            .filter(|(other, _)| is_only_input || other.has_form_of(name))
            .min_by_key(|(other, file)| (!other.has_form_of(name), other.part, file.stem() != input.stem()));
        Pair {
            name: name.clone(),
            input: input.path().into(),
            answer: answer.map(|(_, file)| file.path().into()),
        }
    };
    files.iter().filter(|(name, _)| name.part == Part::Input).map(pair).collect()
}

/// `a.out` is more often what a compiler has made than the answer to `a.in`.
fn is_built_program(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"\x7fELF"
}
