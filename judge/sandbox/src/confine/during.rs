//! Error messages that name the step of the set-up that failed.

use std::fmt::Display;
use std::io;

pub(super) trait During<T> {
    fn during(self, step: impl Display) -> io::Result<T>;
}

impl<T, E: Display> During<T> for Result<T, E> {
    fn during(self, step: impl Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {step}: {error}")))
    }
}
