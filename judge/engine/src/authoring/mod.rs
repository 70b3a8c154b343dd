//! The problem setter's commands: `generate` makes test data, `verify` checks a whole problem, `stress` searches for a
//! failing input, and `compare` ranks submissions. `secret` draws hidden tests, and `doctor` tries out the machine.

mod compare;
mod doctor;
mod export;
mod generate;
mod secret;
mod stamps;
mod stress;
mod verify;

pub use self::compare::{Comparison, Contestant, Duel, SizeBand, compare, relative_score};
pub use self::doctor::{CacheDiagnosis, Diagnosis, LanguageDiagnosis, Obstacle, TierDiagnosis, diagnose};
pub use self::export::{Export, ExportRequest, Loss, PackageVersion, export};
pub use self::generate::{Generation, check_test_data, generate_seeds, rebuild_test_data, stale_data};
pub use self::secret::{draw_secret_tests, has_drawable_tests, pack_with_secret_tests};
pub(crate) use self::stress::search;
pub use self::stress::{Counterexample, Stress, StressRequest, stress};
pub use self::verify::{ExampleResult, Finding, Verification, verify};
