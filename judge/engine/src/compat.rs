//! Released names that the judge itself does not use.

pub use crate::authoring::{check_test_data, generate_seeds, rebuild_test_data};
pub use crate::ignored::is_ignored as is_litter;
pub use crate::parallel::CorePool as Seats;
pub use crate::run::{Jury, PreparedProblem as Examiner, ServedProblem as Station, check, solve};
