//! The problem setter's commands: `generate` makes test data, `verify` checks a whole problem, `stress` searches for a
//! failing input, and `compare` ranks submissions. `doctor` tries out the machine.

mod compare;
mod doctor;
mod generate;
mod stamps;
mod stress;
mod verify;

pub use self::compare::{Comparison, Contestant, Duel, SizeBand, compare, relative_score};
pub use self::doctor::{CacheDiagnosis, Diagnosis, LanguageDiagnosis, Obstacle, TierDiagnosis, diagnose};
pub use self::generate::{Generation, check_test_data, generate_seeds, rebuild_test_data, stale_data};
pub use self::stress::{Counterexample, Stress, StressRequest, stress};
pub use self::verify::{ExampleResult, Finding, Verification, verify};
