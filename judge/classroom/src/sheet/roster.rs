//! The people of a class, from a platform's export, a sheet of the teacher's own, or a plain list.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::Error;

use super::columns::{FULL_NAMES, NAME_PARTS, plain};
use super::table::{SEPARATORS, Table, Text};
use super::{TOP_ROWS, read_file};

/// Headings of what a person is known by, the most telling first.
const LOGINS: [&str; 21] = [
    "username",
    "user name",
    "sis login id",
    "login id",
    "login",
    "netid",
    "github username",
    "email",
    "e mail",
    "email address",
    "e mail address",
    "sid",
    "student id",
    "student number",
    "sis user id",
    "id number",
    "orgdefinedid",
    "org defined id",
    "user id",
    "id",
    "identifier",
];

/// Each person's login and full name, in the order of the file. The second may be empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct Roster {
    /// No login is there twice.
    pub people: Vec<(String, String)>,
}

/// Where the people are in a table.
struct Layout {
    first_row: usize,
    logins: Vec<usize>,
    names: Vec<usize>,
}

impl Roster {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&path.display().to_string(), read_file(path)?)
    }

    /// Reads the contents of the file called `name`. Without headings, a line has a login and then perhaps a name.
    pub fn read(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        people(bytes).map(|people| Self { people }).map_err(|cause| Error::file(name, cause))
    }
}

fn people(bytes: Vec<u8>) -> Result<Vec<(String, String)>, String> {
    let text = Text::new(bytes)?;
    let starts = SEPARATORS.map(|separator| text.table(separator, TOP_ROWS));
    // The right separator shows headings, or else divides the most rows.
    let fitness = |start: &&Table| {
        let divided = (0..start.height()).filter(|&row| start.width(row) > 1).count();
        (headings(start).map(|layout| start.width(layout.first_row - 1)), divided)
    };
    let separator = starts.iter().flatten().max_by_key(fitness).map_or(b',', |start| start.separator);
    let table = text.table(separator, usize::MAX)?;
    let width = (0..table.height()).map(|row| table.width(row)).max().unwrap_or(0);
    let layout =
        headings(&table).unwrap_or(Layout { first_row: 0, logins: vec![0], names: (1..width).collect() });

    let (mut people, mut rows) = (Vec::new(), BTreeMap::new());
    for row in layout.first_row..table.height() {
        let filled = |columns: &[usize]| -> Vec<String> {
            columns.iter().map(|&column| table.cell(row, column)).filter(|cell| !cell.is_empty()).collect()
        };
        let name = filled(&layout.names).join(" ");
        // D2L puts `#` before ids.
        let login = filled(&layout.logins).first().map(|login| login.trim_start_matches('#').to_owned());
        let is_heading =
            || layout.logins.iter().any(|&column| LOGINS.contains(&&*plain(&table.cell(row, column))));
        let login = match login {
            _ if plain(&name) == "points possible" || (layout.first_row > 0 && is_heading()) => continue,
            // Without headings, a title or a column of names would pass for logins.
            Some(login) if layout.first_row == 0 && width > 1 && !regex!(r"^[^\s=:`]+$").is_match(&login) => {
                let advice = "start each row with one, or add headings such as Username and Name";
                return Err(format!("row {} starts with \"{login}\", which is no login; {advice}", row + 1));
            }
            Some(login) => login,
            None if name.is_empty() => continue,
            None => return Err(format!("row {} has the name \"{name}\" and no login, email or id", row + 1)),
        };
        match rows.insert(login.clone(), (row, name.clone())) {
            Some((earlier, other)) if other != name => {
                return Err(format!("rows {} and {} both have \"{login}\"", earlier + 1, row + 1));
            }
            Some(_) => {}
            None => people.push((login, name)),
        }
    }
    if people.is_empty() { Err("it lists nobody".to_owned()) } else { Ok(people) }
}

/// A title above the headings may hold one of their words, so the row with the most counts.
fn headings(table: &Table) -> Option<Layout> {
    let layout = |row: usize| {
        let headings: Vec<String> = table.row(row).iter().map(|heading| plain(heading)).collect();
        let find = |names: &[&str]| -> Vec<usize> {
            names.iter().filter_map(|name| headings.iter().position(|heading| heading == name)).collect()
        };
        let (logins, whole) = (find(&LOGINS), find(&FULL_NAMES));
        let names = whole.first().map_or_else(|| find(&NAME_PARTS), |&name| vec![name]);
        // With only a column of names, those are the logins.
        let (logins, names) = if logins.is_empty() { (whole, Vec::new()) } else { (logins, names) };
        (!logins.is_empty()).then_some(Layout { first_row: row + 1, logins, names })
    };
    let found = (0..table.height().min(TOP_ROWS)).rev().filter_map(layout);
    found.max_by_key(|layout| layout.logins.len() + layout.names.len())
}
