//! Makes a hand-in of the form on a problem's page: of pasted text, of chosen files, and of files that it edits.

use std::sync::Arc;

use axum::http::Uri;
use judge_engine::{HandIn, LanguageSummary};
use serde::Deserialize;

use super::form::Form;
use super::kept::{self, File};
use super::{editable, pasted};
use crate::http::app::App;
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::{self, submission_id};
use crate::http::submitting::check_size;
use crate::problems::ServedProblem;
use crate::secret::hash;
use crate::store::Caller;

#[derive(Deserialize)]
struct Address {
    /// The form edits the submission with this id.
    from: Option<String>,
}

/// What someone has entered into the form, and the earlier submission that it edits.
pub(super) struct Entered {
    pub(super) form: Arc<Form>,
    pub(super) earlier: Option<(i64, HandIn)>,
}

impl Entered {
    /// Reads the submission that the page's address names, and so blocks.
    pub(super) fn read(app: &App, caller: &Caller, uri: &Uri, form: Arc<Form>) -> HttpResult<Self> {
        let Address { from } = query::parse(uri)?;
        let Some(id) = from.as_deref().map(submission_id).transpose()? else {
            return Ok(Self { form, earlier: None });
        };
        app.submission(caller, id, false)?;
        Ok(Self { form, earlier: Some((id, app.database.hand_in(id)??)) })
    }

    pub(super) fn language(&self) -> Option<String> {
        self.choice("language", |earlier| &earlier.language)
    }

    pub(super) fn entry(&self) -> Option<String> {
        self.choice("entry", |earlier| &earlier.entry)
    }

    fn choice(&self, field: &str, of_earlier: fn(&HandIn) -> &Option<String>) -> Option<String> {
        let earlier = self.earlier.as_ref().filter(|_| !self.form.has(field));
        earlier.map_or_else(|| self.form.given(field), |(_, hand_in)| of_earlier(hand_in).clone())
    }

    /// Gives the files that were chosen in this form, now or before it was refused, without their edits.
    pub(super) fn chosen(&self, languages: &[LanguageSummary]) -> HttpResult<HandIn> {
        let mut chosen = HandIn::default();
        for (name, bytes) in self.form.files("files") {
            chosen.add_bytes(name, bytes, languages)?;
            check_size(&chosen)?;
        }
        if let (Some((name, _)), None) = (self.form.files("files").next(), chosen.contents().next()) {
            return Err(HttpError::refused(format!("{name} holds no source file")));
        }
        for (name, bytes) in self.kept()? {
            if chosen.contents().all(|(own, _)| own != name) {
                chosen.add_file(name, bytes);
            }
        }
        Ok(chosen)
    }

    pub(super) fn kept(&self) -> HttpResult<Vec<File>> {
        kept::unpack(&self.form.text("kept"))
    }

    /// Lists the earlier submission's files, of which a `chosen` one replaces the one of its name, and then the other
    /// chosen files.
    pub(super) fn files(&self, chosen: &HandIn, languages: &[LanguageSummary]) -> Vec<File> {
        let mut earlier = self.earlier.as_ref().map(|(_, hand_in)| hand_in.clone()).unwrap_or_default();
        add_missing_ending(&mut earlier, languages);
        let mut files =
            Vec::from_iter(earlier.contents().map(|(name, bytes)| (name.to_owned(), bytes.to_vec())));
        for (name, bytes) in chosen.contents() {
            match place_of(name, &earlier) {
                Some(place) => files[place].1 = bytes.to_vec(),
                None => files.push((name.to_owned(), bytes.to_vec())),
            }
        }
        files
    }

    fn edited(&self, files: Vec<File>) -> HandIn {
        let mut hand_in = HandIn::default();
        for (name, bytes) in files {
            let FileFields { text, left_out } = FileFields::of(&name, &bytes);
            if !self.form.has(&left_out) {
                let edited = self.form.has(&text).then(|| editable::saved(&bytes, &self.form.text(&text)));
                hand_in.add_file(name, edited.unwrap_or(bytes));
            }
        }
        hand_in
    }

    pub(super) fn hand_in(&self, served: &ServedProblem) -> HttpResult<HandIn> {
        let languages = served.opened.languages();
        let chosen = self.chosen(&languages)?;
        let mut hand_in = self.edited(self.files(&chosen, &languages));
        if let Some((_, earlier)) = &self.earlier {
            hand_in.left_out.clone_from(&earlier.left_out);
            // A pasted program stays without an ending, so that its language can be changed.
            let is_alone = earlier.contents().count() == 1 && chosen.contents().next().is_none();
            if let ([(name, _)], [(stored, _)], true) = (&mut hand_in.files[..], &earlier.files[..], is_alone)
            {
                name.clone_from(stored);
            }
        }
        hand_in.left_out.extend(chosen.left_out);
        hand_in.entry = self.entry();
        hand_in.language = self.language().filter(|id| fits(id, &hand_in, &languages));
        let has_files = hand_in.contents().next().is_some();
        match (self.form.given("source"), has_files) {
            (None, false) => Err(HttpError::malformed("paste a program, or choose its files")),
            (Some(_), true) => {
                Err(HttpError::malformed("either paste a program or choose files, but not both"))
            }
            (Some(_), false) => with_pasted(hand_in, &self.form, served),
            (None, true) => Ok(hand_in),
        }
    }
}

/// The names of one file's fields. They change with its contents, so an edit never lands in a file that replaced it.
pub(super) struct FileFields {
    pub(super) text: String,
    pub(super) left_out: String,
}

impl FileFields {
    pub(super) fn of(name: &str, bytes: &[u8]) -> Self {
        let key = &hash(format!("{name} {}", hash(bytes)))[..16];
        Self { text: format!("file-{key}"), left_out: format!("without-{key}") }
    }
}

/// Finds the earlier file that a chosen one replaces. A browser sends a file's name without its folder.
fn place_of(name: &str, earlier: &HandIn) -> Option<usize> {
    let paths = || earlier.contents().map(|(path, _)| path);
    paths().position(|path| path == name).or_else(|| {
        let mut in_folders = paths().enumerate().filter(|(_, path)| path.ends_with(&format!("/{name}")));
        in_folders.next().filter(|_| in_folders.next().is_none()).map(|(place, _)| place)
    })
}

fn has_ending_of(language: &LanguageSummary, name: &str) -> bool {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    language
        .endings
        .iter()
        .any(|own| ending.is_some_and(|ending| ending == own || ending.to_lowercase() == *own))
}

/// The form remembers its language, which must not be forced on files that are plainly in another one.
fn fits(id: &str, hand_in: &HandIn, languages: &[LanguageSummary]) -> bool {
    let is_used =
        |language: &&LanguageSummary| hand_in.contents().any(|(name, _)| has_ending_of(language, name));
    let used = Vec::from_iter(languages.iter().filter(is_used));
    used.is_empty() || used.iter().any(|language| language.id == id)
}

fn with_pasted(mut hand_in: HandIn, form: &Form, served: &ServedProblem) -> HttpResult<HandIn> {
    let text = &form.text("source");
    let languages = served.opened.languages();
    if only_file(served).is_none() {
        // A language that the browser has only remembered gives way to a clear sign of another one.
        let is_outdated =
            |id: &String| form.given("preset").is_some() && pasted::rules_out(text, id, &languages);
        let language = hand_in.language.filter(|id| !is_outdated(id));
        let language = language.or_else(|| pasted::language_of(text, &languages));
        let unknown = || HttpError::malformed("choose the language of the pasted program");
        hand_in.language = Some(language.ok_or_else(unknown)?);
    }
    hand_in.add_bytes(only_file(served).unwrap_or("main"), text.as_bytes(), &languages)?;
    Ok(hand_in)
}

/// The path of the one file that students write, if the problem names exactly one. A pasted program becomes that file.
pub(super) fn only_file(served: &ServedProblem) -> Option<&str> {
    if let [path] = &served.outline.hand_in[..] { Some(path) } else { None }
}

/// A pasted program is stored without an ending. This gives it the name under which the compiler sees it.
pub(super) fn add_missing_ending(hand_in: &mut HandIn, languages: &[LanguageSummary]) {
    let language = languages.iter().find(|language| Some(&language.id) == hand_in.language.as_ref());
    if let ([(name, _)], [], Some(language)) = (&mut hand_in.files[..], &hand_in.binary_files[..], language) {
        let missing = language.endings.first().filter(|_| !has_ending_of(language, name));
        name.extend(missing.map(|ending| format!(".{ending}")));
    }
}
