//! The people of a class, from a platform's export, a sheet of the teacher's own, or a plain list.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::Error;

use crate::names::{may_be_one_person, words};
use crate::table::headings::{FULL_NAMES, Headings, NAME_PARTS, is_among, normalised};
use crate::table::{TOP_ROWS, Table, Text, number, read_file};

/// The headings of columns that can serve as logins, the most suitable first.
const LOGINS: &str = "username,user name,sis login id,login id,login,netid,github username,email,e mail,\
    email address,e mail address,sid,student id,student number,sis user id,id number,orgdefinedid,\
    org defined id,user id,id,identifier";

/// Translations and other spellings. They count only where no column has one of the [`LOGINS`].
const OTHER_LOGINS: &str = "benutzername,anmeldename,identifiant,usuario,gebruikersnaam,e mail adresse,courriel,\
    adresse de courriel,correo,correo electrónico,e mailadres,mail,matriculation,matriculation number,matrikelnummer,\
    matricola,matrícula,numéro étudiant,studentnummer,student no,roll number,学号,學號,学籍番号,학번";
const OTHER_NAME_PARTS: &str = "vorname,prénom,nombre,nome,voornaam,nachname,nom,nom de famille,apellido,apellidos,cognome,achternaam,姓名,氏名,이름";

/// Each person's login and full name, in the order of the file. The name may be empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct Roster {
    /// No login is there twice, in any letter case.
    pub people: Vec<(String, String)>,
    /// For each of the people, the other ids and addresses in their row.
    other_ids: Vec<Vec<String>>,
}

/// Where the people are in a table.
struct Layout {
    first_row: usize,
    logins: Vec<usize>,
    names: Vec<usize>,
    /// It has no column of ids, so the names serve as logins.
    has_only_names: bool,
}

impl Roster {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(&path.display().to_string(), read_file(path)?)
    }

    /// Reads the contents of the file called `name`. Without headings, a line has a login and then perhaps a name.
    pub fn read(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        parse(bytes).map_err(|cause| Error::file(name, cause))
    }

    /// The people who have no account yet. Each of the `accounts` is a login and a full name. It is an error if a
    /// person's login is already that of somebody else.
    #[doc(hidden)]
    pub fn newcomers(&self, accounts: &[(String, String)]) -> Result<Vec<(String, String)>, Error> {
        let people = self.people.iter().zip(self.accounts_among(accounts)?);
        Ok(people.filter(|(_, account)| account.is_none()).map(|(person, _)| person.clone()).collect())
    }

    /// For each of the people, the login of their account if they have one. It fails as [`Self::newcomers`] does.
    #[doc(hidden)]
    pub fn accounts_among<'a>(
        &self,
        accounts: &'a [(String, String)],
    ) -> Result<Vec<Option<&'a str>>, Error> {
        let accounts =
            BTreeMap::from_iter(accounts.iter().map(|account| (account.0.to_lowercase(), account)));
        let mut logins = Vec::new();
        for ((login, name), other_ids) in self.people.iter().zip(&self.other_ids) {
            // An earlier roster may have had another column for the logins. An email address identifies a person,
            // but a number may be somebody else's login, so the names must fit too.
            let has_name =
                |known: &str| !known.is_empty() && !name.is_empty() && may_be_one_person(known, name);
            let by_other_id = |id: &String| {
                accounts.get(&id.to_lowercase()).filter(|(_, known)| id.contains('@') || has_name(known))
            };
            let account = match accounts.get(&login.to_lowercase()) {
                Some((_, known)) if !shares_a_word(known, name) => {
                    let cause = format!("\"{login}\" is the account of {known}, not of {name}");
                    return Err(Error::Request(cause));
                }
                found => found.or_else(|| other_ids.iter().find_map(by_other_id)),
            };
            logins.push(account.map(|(login, _)| login.as_str()));
        }
        Ok(logins)
    }
}

/// People change a part of their name, but rarely all of it. An empty name fits any.
fn shares_a_word(one: &str, other: &str) -> bool {
    may_be_one_person(one, other) || words(one).iter().any(|word| words(other).contains(word))
}

fn parse(bytes: Vec<u8>) -> Result<Roster, String> {
    let text = Text::new(bytes, |table| headings(table).is_some())?;
    let starts = text.starts();
    // The separator is the one with which known headings appear, or else the one that divides the most rows.
    let fitness = |start: &&Table| {
        let divided = (0..start.height()).filter(|&row| start.width(row) > 1).count();
        (headings(start).map(|layout| start.width(layout.first_row - 1)), divided)
    };
    let separator = starts.iter().flatten().max_by_key(fitness).map_or(b',', |start| start.separator);
    let table = text.table(separator, usize::MAX)?;
    let width = (0..table.height()).map(|row| table.width(row)).max().unwrap_or(0);
    let layout = headings(&table).map_or_else(|| without_headings(&table, width), Ok)?;

    let mut roster = Roster { people: Vec::new(), other_ids: Vec::new() };
    // The row, the name and the other ids of each login.
    let mut seen: BTreeMap<String, (usize, String, Vec<String>)> = BTreeMap::new();
    for row in layout.first_row..table.height() {
        let filled = |columns: &[usize]| -> Vec<String> {
            columns.iter().map(|&column| table.cell(row, column)).filter(|cell| !cell.is_empty()).collect()
        };
        let name = filled(&layout.names).join(" ");
        // D2L puts `#` before ids.
        let mut ids = filled(&layout.logins).into_iter().map(|id| id.trim_start_matches('#').to_owned());
        let is_heading = || layout.logins.iter().any(|&column| is_among(LOGINS, &table.cell(row, column)));
        let login = match ids.next() {
            _ if normalised(&name) == "points possible" || (layout.first_row > 0 && is_heading()) => continue,
            Some(login) if is_nobody(&login, &name) => continue,
            // Without headings, a title or a column of names would pass for logins.
            Some(login) if layout.first_row == 0 && width > 1 && !regex!(r"^[^\s=:`]+$").is_match(&login) => {
                let advice = "start each row with one, or add headings such as Username and Name";
                return Err(format!("row {} starts with \"{login}\", which is no login; {advice}", row + 1));
            }
            Some(login) => login,
            None if name.is_empty() => continue,
            None => return Err(format!("row {} has the name \"{name}\" and no login, email or id", row + 1)),
        };
        if let Some(cause) = number::rounded_id(&login, row) {
            return Err(cause);
        }
        let ids: Vec<String> = ids.map(|id| id.to_lowercase()).collect();
        match seen.insert(login.to_lowercase(), (row, name.clone(), ids.clone())) {
            None => {
                roster.people.push((login, name));
                roster.other_ids.push(ids);
            }
            Some((earlier, ..)) if layout.has_only_names => {
                let advice = "to tell two people apart, add a column such as Username, Email or ID";
                return Err(format!("rows {} and {} both have \"{login}\"; {advice}", earlier + 1, row + 1));
            }
            Some((earlier, other_name, other_ids)) if other_name != name || other_ids != ids => {
                return Err(format!("rows {} and {} both have \"{login}\"", earlier + 1, row + 1));
            }
            // A student in two sections is listed twice.
            Some(_) => {}
        }
    }
    if roster.people.is_empty() { Err("it lists nobody".to_owned()) } else { Ok(roster) }
}

/// Tells whether a row is a sheet's sum, has a dash for a login, or is the test student of Canvas, whose login is a
/// hash.
fn is_nobody(login: &str, name: &str) -> bool {
    let name = normalised(name);
    let is_test_student = name == "student, test" && regex!("^[0-9a-f]{40}$").is_match(login);
    is_test_student || name == "total" || regex!("^[-–—]+$").is_match(login)
}

/// Takes the first column for the logins. It refuses a first row that looks like headings, and not like the other rows.
fn without_headings(table: &Table, width: usize) -> Result<Layout, String> {
    let layout = Layout { first_row: 0, logins: vec![0], names: (1..width).collect(), has_only_names: false };
    let mut rows = (0..table.height()).filter(|&row| !table.cell(row, 0).is_empty());
    let Some(first) = rows.next() else { return Ok(layout) };
    let others: Vec<usize> = rows.collect();
    let stands_out = |column: usize, has: fn(&str) -> bool| {
        !has(&table.cell(first, column)) && others.iter().all(|&row| has(&table.cell(row, column)))
    };
    let lacks_id = |column: usize| {
        stands_out(column, |cell| cell.contains('@'))
            || stands_out(column, |cell| regex!(r"\d{3}").is_match(cell))
    };
    let is_name_heading = |cell: &String| is_among(NAME_PARTS, cell) || is_among(OTHER_NAME_PARTS, cell);
    let has_name_heading = table.row(first).iter().any(is_name_heading);
    let is_capitalised = others.len() > 1 && stands_out(0, |cell| !cell.chars().any(char::is_uppercase));
    if has_name_heading || is_capitalised || (!others.is_empty() && (0..width).any(lacks_id)) {
        return Err(format!(
            "row {} looks like headings, and none of them is known as that of a login; call that column Username, \
             Email or ID",
            first + 1
        ));
    }
    Ok(layout)
}

/// Finds the row of headings. A title above it may hold one of their words, so the row with the most of them is taken.
fn headings(table: &Table) -> Option<Layout> {
    let layout = |row: usize| {
        let headings = Headings::new(table, row);
        let find = |known: &str| Vec::from_iter(known.split(',').filter_map(|name| headings.first(name)));
        let find_either = |usual, other| if find(usual).is_empty() { find(other) } else { find(usual) };
        let logins = find_either(LOGINS, OTHER_LOGINS);
        let whole = find(FULL_NAMES);
        let names = whole.first().map_or_else(|| find_either(NAME_PARTS, OTHER_NAME_PARTS), |&at| vec![at]);
        let has_only_names = logins.is_empty();
        let (logins, names) = if has_only_names { (whole, Vec::new()) } else { (logins, names) };
        (!logins.is_empty()).then_some(Layout { first_row: row + 1, logins, names, has_only_names })
    };
    let found = (0..table.height().min(TOP_ROWS)).rev().filter_map(layout);
    found.max_by_key(|layout| layout.logins.len() + layout.names.len())
}

#[test]
fn rows_that_are_nobody_are_passed_over() {
    let hash = "8f14e45f".repeat(5);
    let text =
        format!("Name,Username\n,-\nAnn,ann\n\"Student, Test\",{hash}\n\"Student, Test\",test\nTotal,6006\n");
    let people = parse(text.into()).unwrap().people;
    assert_eq!(Vec::from_iter(people.iter().map(|(login, _)| login)), ["ann", "test"]);
}
