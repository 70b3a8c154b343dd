use judge_engine::Error;
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Tier};
use crate::{interrupt, terminal};

const EXAMPLES: &str = "\
Examples:
  judge doctor                       set up each tier, and compile and run a program in each language
  judge doctor --isolation landlock  try the languages in that tier

The exit status is 1 if a language that is not optional does not work, or if submissions cannot be confined.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    tier: Tier,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let diagnosis =
        judge_engine::diagnose(&global.config()?, arguments.tier.isolation, &interrupt::catch()?)?;
    global.print(|| json::diagnosis(&diagnosis), || terminal::diagnosis(&diagnosis))?;
    Ok(if diagnosis.is_healthy() { Status::Done } else { Status::Rejected })
}
