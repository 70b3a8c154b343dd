//! Reads the authors, the source and the licence in `problem.yaml`. A value of an unexpected shape is passed over.

use super::yaml::Entry;
use crate::problem::Attribution;

pub(super) fn read(top: Entry) -> Attribution {
    let text = |key: Option<Entry>| Some(key?.text().ok()?.to_owned()).filter(|text| !text.is_empty());
    let source = top.get("source").and_then(|source| one_or_more(source).into_iter().next());
    let authors = match (text(top.get("author")), top.get("credits")) {
        (Some(all), _) => regex!(r",|&|\band\b").split(&all).map(|name| name.trim().to_owned()).collect(),
        (None, Some(credits)) => {
            let people = if credits.is_table() { credits.get("authors") } else { Some(credits) };
            let people = people.map(one_or_more).unwrap_or_default();
            people.into_iter().filter_map(|person| text(person.get("name").or(Some(person)))).collect()
        }
        (None, None) => Vec::new(),
    };
    Attribution {
        uuid: text(top.get("uuid")),
        authors: authors.into_iter().filter(|name: &String| !name.is_empty()).collect(),
        source: text(source.and_then(|source| source.get("name")).or(source)),
        source_url: text(source.and_then(|source| source.get("url")).or(top.get("source_url"))),
        license: text(top.get("license")),
        rights_owner: text(top.get("rights_owner")),
    }
}

fn one_or_more(key: Entry) -> Vec<Entry> {
    key.items().unwrap_or(vec![key])
}
