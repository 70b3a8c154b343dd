use std::path::PathBuf;

use clap::Subcommand;
use judge_classroom::Roster;
use judge_engine::Error;
use judge_server::{Account, Role, token_sheet};
use serde_json::{Value, json};

use super::Status;
use crate::arguments::{Global, Storing, one_of};
use crate::terminal::{self, Table, count, one_line};

const EXAMPLES: &str = "\
Examples:
  judge token add ada --role teacher
  judge token import roster.csv > tokens.csv   a token for each student of a course's export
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
}

pub(crate) fn run(Arguments { action, storing }: &Arguments, global: &Global) -> Result<Status, Error> {
    let (text, document) = match action {
        Action::Add { name, role } => {
            let token = storing.open(true)?.add_token(name, *role)?;
            (format!("{token}\n"), json!({ "format": 1, "name": name, "token": token }))
        }
        Action::Import { roster, role } => {
            let class = Roster::open(roster)?;
            let added = storing.open(true)?.enrol_roster(&class, *role).map_err(|error| match error {
                Error::Request(cause) => Error::file(roster.display(), cause),
                other => other,
            })?;
            let known = class.people.len() - added.len();
            if known > 0 && !global.json {
                terminal::remark(&format!("left as they were: {}", count(known, "existing account")));
            }
            (
                token_sheet(&added),
                json!({ "format": 1, "added": added.iter().map(person).collect::<Value>(), "existing": known }),
            )
        }
        Action::List => list(&storing.open(false)?.accounts()?),
        Action::Revoke { name } => {
            let revoked = storing.open(false)?.revoke(name)?;
            (
                format!("revoked {} of {name}\n", count(revoked, "token")),
                json!({ "format": 1, "name": name, "revoked": revoked }),
            )
        }
    };
    terminal::print(&if global.json { format!("{document:#}\n") } else { text })?;
    Ok(Status::Done)
}

fn person([name, full_name, token]: &[String; 3]) -> Value {
    json!({ "name": name, "full_name": full_name, "token": token })
}

fn list(accounts: &[Account]) -> (String, Value) {
    let mut table = Table::new(&["account", "name", "role", ">tokens", "made"]);
    let mut documents = Vec::new();
    for account @ Account { name, full_name, role, tokens, .. } in accounts {
        let role = role.name();
        let created = account.created();
        table.add([&*one_line(name), &one_line(full_name), role, &tokens.to_string(), &created[..10]]);
        documents.push(json!({
            "name": name, "full_name": full_name, "role": role, "tokens": tokens, "created": created
        }));
    }
    (table.finish(), json!({ "format": 1, "accounts": documents }))
}
