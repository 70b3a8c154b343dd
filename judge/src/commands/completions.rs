use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;
use judge_engine::Error;

use super::Status;
use crate::{puzzles, terminal};

const EXAMPLES: &str = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The shell
    shell: Shell,
}

pub(crate) fn run(arguments: &Arguments, mut command: Command) -> Result<Status, Error> {
    // Only the zsh script tells positional arguments apart. Bash would offer problem ids for a submission too.
    if arguments.shell == Shell::Zsh {
        let ids = PossibleValuesParser::new(puzzles::bundled_ids());
        let offer_ids = |argument: Arg| {
            if argument.get_id() == "problem" { argument.value_parser(ids.clone()) } else { argument }
        };
        command = command.mut_subcommands(|command| command.mut_args(offer_ids));
    }
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "judge", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
