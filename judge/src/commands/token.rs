use std::path::PathBuf;

use clap::Subcommand;
use judge_classroom::Roster;
use judge_engine::Error;
use judge_report::internal::print;
use judge_server::{Account, Role, token_sheet};
use serde::Serialize;

use super::Status;
use crate::arguments::{Global, Storing, one_of};
use crate::terminal::{self, Table, count, one_line};

const EXAMPLES: &str = "\
Examples:
  judge token add ada --role teacher
  judge token import roster.csv > tokens.csv   a token for each student of a course's export
  judge token replace ada                      a new token in the place of a lost one
  judge token revoke ada

Only a hash of each token is stored, so a token cannot be shown again.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    storing: Storing,
}

#[derive(Subcommand)]
enum Action {
    /// Print a new token for an account, which is made if there is none
    Add {
        /// What the account is known by
        name: String,
        /// What it may do [default: as before, or student]
        #[arg(long, value_parser = one_of(Role::ALL, Role::name))]
        role: Option<Role>,
    },
    /// Make an account for everyone on a roster who has none, and print their tokens as CSV
    Import {
        /// A course's export as CSV, or a list with a login on each line
        roster: PathBuf,
        /// What they may do
        #[arg(long, value_parser = one_of(Role::ALL, Role::name), default_value = "student")]
        role: Role,
    },
    /// List the accounts
    List,
    /// End all tokens and sessions of an account at once; its submissions stay
    Revoke {
        /// What the account is known by
        name: String,
    },
    /// Print a new token for an account, and end its other tokens and their sessions
    Replace {
        /// What the account is known by
        name: String,
    },
    /// Give an account another name, or another full name
    #[command(group = clap::ArgGroup::new("names").required(true).multiple(true))]
    Rename {
        /// What the account is known by
        name: String,
        /// What it is to be known by
        #[arg(group = "names")]
        new_name: Option<String>,
        /// The person's name, as the pages show it
        #[arg(long, group = "names")]
        full_name: Option<String>,
    },
    /// Give an account another role; its tokens stay valid
    Role {
        /// What the account is known by
        name: String,
        /// What it may do
        #[arg(value_parser = one_of(Role::ALL, Role::name))]
        role: Role,
    },
    /// Remove an account for good, with its tokens, submissions and marks
    Remove {
        /// What the account is known by
        name: String,
        /// Confirm the removal
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Document {
    Add { name: String, token: String },
    Import { added: Vec<AddedAccount>, existing: usize },
    List { accounts: Vec<ListedAccount> },
    Revoke { name: String, revoked: usize },
    Rename { name: String },
    Role { name: String, role: &'static str },
    Remove { name: String, submissions: usize },
}

judge_report::documents! {
    struct AddedAccount from (cells: &[String; 3]) {
        name: String = cells[0].clone(),
        full_name: String = cells[1].clone(),
        token: String = cells[2].clone(),
    }

    struct ListedAccount from (account: &Account) {
        name: String = account.name.clone(),
        full_name: String = account.full_name.clone(),
        role: &'static str = account.role.name(),
        tokens: i64 = account.tokens,
        created: String = account.created(),
    }
}

pub(crate) fn run(Arguments { action, storing }: &Arguments, global: &Global) -> Result<Status, Error> {
    let (text, document) = match action {
        Action::Add { name, role } => {
            let token = storing.open(true)?.add_token(name, *role)?;
            (format!("{token}\n"), Document::Add { name: name.clone(), token })
        }
        Action::Import { roster, role } => {
            let class = Roster::open(roster)?;
            let added = storing.open(true)?.enrol_roster(&class, *role).map_err(|error| match error {
                Error::Request(cause) => Error::file(roster.display(), cause),
                other => other,
            })?;
            let existing = class.people.len() - added.len();
            if existing > 0 && !global.json {
                terminal::remark(&format!("left as they were: {}", count(existing, "existing account")));
            }
            let sheet = token_sheet(&added);
            (sheet, Document::Import { added: added.iter().map(AddedAccount::new).collect(), existing })
        }
        Action::List => list(&storing.open(false)?.accounts()?),
        Action::Revoke { name } => {
            let revoked = storing.open(false)?.revoke(name)?;
            let text = format!("revoked {} of {name}\n", count(revoked, "token"));
            (text, Document::Revoke { name: name.clone(), revoked })
        }
        Action::Replace { name } => {
            let token = storing.open(false)?.replace_token(name)?;
            (format!("{token}\n"), Document::Add { name: name.clone(), token })
        }
        Action::Rename { name, new_name, full_name } => {
            let new_name = new_name.as_ref().unwrap_or(name);
            storing.open(false)?.rename_account(name, new_name, full_name.as_deref())?;
            (format!("renamed {name}\n"), Document::Rename { name: new_name.clone() })
        }
        Action::Role { name, role } => {
            storing.open(false)?.set_role(name, *role)?;
            (
                format!("{name} is a {}\n", role.name()),
                Document::Role { name: name.clone(), role: role.name() },
            )
        }
        Action::Remove { name, yes } => remove(storing, name, *yes)?,
    };
    terminal::print(&if global.json { print(document) } else { text })?;
    Ok(Status::Done)
}

fn remove(storing: &Storing, name: &str, is_confirmed: bool) -> Result<(String, Document), Error> {
    if !is_confirmed {
        let loss = format!("this removes {} for good, with all submissions and marks", one_line(name));
        return Err(Error::Request(format!("{loss}; add --yes to go ahead")));
    }
    let submissions = storing.open(false)?.remove_account(name)?;
    let text = format!("removed {name}, with {}\n", count(submissions, "submission"));
    Ok((text, Document::Remove { name: name.to_owned(), submissions }))
}

fn list(accounts: &[Account]) -> (String, Document) {
    let mut table = Table::new(&["account", "name", "role", ">tokens", "made"]);
    let accounts: Vec<_> = accounts.iter().map(ListedAccount::new).collect();
    for ListedAccount { name, full_name, role, tokens, created } in &accounts {
        table.add([&*one_line(name), &one_line(full_name), role, &tokens.to_string(), &created[..10]]);
    }
    (table.finish(), Document::List { accounts })
}
