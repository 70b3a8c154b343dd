//! Who a hand-in is from.

use serde::{Deserialize, Serialize};

use crate::names::slug;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Student {
    /// The platform's id, which no other student has.
    pub(crate) id: String,
    pub(crate) name: String,
    /// Other ids that a sheet may know the student by.
    pub(crate) aliases: Vec<String>,
    /// The id was made up for anonymous grading, so it means nothing in a sheet.
    #[serde(default)]
    pub(crate) is_anonymous: bool,
    /// A file's name may be read as giving this id instead. Only a sheet can tell which of the two is meant.
    pub(crate) other_id: Option<String>,
}

impl Student {
    pub(crate) fn new(id: &str, name: &str) -> Self {
        Self { id: id.to_owned(), name: name.to_owned(), ..Self::default() }
    }
}

/// Writes the name, and the id if that is another.
impl std::fmt::Display for Student {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { id, name, .. } = self;
        if id == name { write!(out, "{id}") } else { write!(out, "{name} ({id})") }
    }
}

/// Sorts items by their students' names as people do, with `2` before `10`.
pub(crate) fn sorted<T>(items: impl IntoIterator<Item = T>, student: fn(&T) -> &Student) -> Vec<T> {
    let mut keyed = Vec::from_iter(items.into_iter().map(|item| (slug(&student(&item).name), item)));
    keyed.sort_unstable_by(|(name, item), (other_name, other)| {
        let id = &student(item).id;
        let other_id = &student(other).id;
        let by_id = || natord::compare(id, other_id).then_with(|| id.cmp(other_id));
        natord::compare(name, other_name).then_with(by_id)
    });
    keyed.into_iter().map(|(_, item)| item).collect()
}
