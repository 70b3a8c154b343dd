//! Puts the class and the archives into one list of hand-ins, each with an id of its own and its sources as text.

use std::collections::{BTreeMap, BTreeSet};

use judge_engine::{Document, Error};
use judge_similarity::internal::{Cause, File, HandIn, LeftOut};
use rayon::prelude::*;

use super::class::{Class, Member};
use super::graded::{GradedClass, GradedHandIn};
use crate::download::sources::Sources;
use crate::names::some_of;
use crate::student::Student;

/// A note lists this many names.
const LISTED: usize = 12;

/// What goes into a comparison, and what is known to stay out of it.
#[derive(Default)]
pub(super) struct Pool {
    pub(super) hand_ins: Vec<HandIn>,
    pub(super) base: Vec<File>,
    pub(super) too_large: Vec<LeftOut>,
    /// The hand-ins that could not be read, each with the cause.
    pub(super) unread: Vec<(Student, String)>,
    notes: Vec<String>,
    ids: BTreeSet<String>,
    /// The paths of the files that are not compared because they only support a program.
    supporting: BTreeSet<String>,
    /// The ids of the hand-ins that have changed since they were graded.
    changed: Vec<String>,
}

impl Pool {
    pub(super) fn add_base(&mut self, sources: Sources) -> Result<(), Error> {
        self.base.extend(decoded(sources.files)?);
        self.leave_out(None, sources.too_large);
        Ok(())
    }

    /// Adds this year's class. It comes before any archive, so that its students keep their ids.
    pub(super) fn add_class(&mut self, class: Class, graded: &GradedClass) -> Result<(), Error> {
        self.notes.extend(class.notes);
        let results = class.members.par_iter().map(|member| graded.hand_in(&member.ids, &member.sources));
        let results: Vec<GradedHandIn> = results.collect();
        class
            .members
            .into_iter()
            .zip(results)
            .try_for_each(|(member, graded)| self.add(member, graded, false))
    }

    /// Adds an earlier year's class. Its `title` is put before each id that is already taken.
    pub(super) fn add_archive(&mut self, class: Class, title: &str) -> Result<(), Error> {
        self.notes.extend(class.notes.iter().map(|note| format!("Archive {title}: {note}")));
        for mut member in class.members {
            let Student { id, name, .. } = &mut member.student;
            let is_named_by_id = name == id;
            while self.ids.contains(id) {
                *id = format!("{title}/{id}");
            }
            if is_named_by_id {
                name.clone_from(id);
            }
            self.add(member, GradedHandIn::default(), true)?;
        }
        Ok(())
    }

    fn add(&mut self, member: Member, graded: GradedHandIn, is_archived: bool) -> Result<(), Error> {
        let Member { mut student, owners, sources, failures, .. } = member;
        let GradedHandIn { name, wrong_outputs, has_changed } = graded;
        student.name = name.unwrap_or(student.name);
        self.ids.insert(student.id.clone());
        self.unread.extend(failures.into_iter().map(|cause| (student.clone(), cause)));
        if sources.files.is_empty() && sources.too_large.is_empty() {
            return Ok(());
        }
        self.changed.extend(has_changed.then(|| student.id.clone()));
        self.supporting.extend(sources.supporting);
        self.leave_out(Some(self.hand_ins.len()), sources.too_large);
        let Student { id, name, .. } = student;
        self.hand_ins.push(HandIn {
            id,
            name,
            owners,
            is_archived,
            files: decoded(sources.files)?,
            wrong_outputs,
        });
        Ok(())
    }

    fn leave_out(&mut self, hand_in: Option<usize>, paths: Vec<String>) {
        self.too_large.extend(paths.into_iter().map(|path| LeftOut {
            hand_in,
            path,
            cause: Cause::TooLarge,
        }));
    }

    /// Says in sentences what was decided on the teacher's behalf.
    pub(super) fn notes(&self) -> Vec<String> {
        let (archived, current) = self.with_same_owner();
        let lists = [
            ("Taken for the work of one student or team, and so no pair", current),
            ("Taken for a current student's own earlier work, and so no pair", archived),
            ("Not compared, as build scripts or libraries", Vec::from_iter(self.supporting.iter().cloned())),
            ("Changed since they were graded, so their wrong outputs are not used", self.changed.clone()),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let sentences = lists.map(|(heading, items)| format!("{heading}: {}.", some_of(&items, LISTED)));
        self.notes.iter().cloned().chain(sentences).collect()
    }

    /// Names the groups of hand-ins that have an owner in common: those with an archived one, and the others.
    fn with_same_owner(&self) -> (Vec<String>, Vec<String>) {
        let mut by_owner: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for (index, hand_in) in self.hand_ins.iter().enumerate() {
            hand_in.owners.iter().for_each(|owner| _ = by_owner.entry(owner).or_default().insert(index));
        }
        let mut archived = Vec::new();
        let mut current = Vec::new();
        for group in BTreeSet::from_iter(by_owner.into_values().filter(|group| group.len() > 1)) {
            let group = Vec::from_iter(group.into_iter().map(|index| &self.hand_ins[index]));
            let ids = Vec::from_iter(group.iter().map(|hand_in| hand_in.id.as_str())).join(" and ");
            match group.iter().filter(|hand_in| hand_in.is_archived).count() {
                0 => current.push(ids),
                count if count < group.len() => archived.push(ids),
                _ => {}
            }
        }
        (archived, current)
    }
}

/// Turns sources into text. A second copy of a file is dropped, as when a zip lies beside its unpacked folder.
fn decoded(sources: Vec<(String, Vec<u8>)>) -> Result<Vec<File>, Error> {
    let mut files: Vec<File> = Vec::new();
    for (path, bytes) in sources {
        let text = Document::read(&path, bytes.as_slice())?.into_string()?;
        if files.iter().all(|file| file.text != text) {
            files.push(File { path, text });
        }
    }
    Ok(files)
}
