//! A bounded number of connections, made when they are needed.

use std::sync::{Condvar, Mutex, PoisonError};

use super::{Link, Lost, PATIENCE};
use crate::lock;

pub(super) struct Pool {
    /// A place for each connection that is not lent, which may be empty. The last is lent first.
    places: Mutex<Vec<Option<Box<dyn Link>>>>,
    returned: Condvar,
}

/// Unless it is given back, its connection is closed and only its place returns.
pub(super) struct Loan<'a> {
    pool: &'a Pool,
    link: Option<Box<dyn Link>>,
    is_sound: bool,
}

impl Pool {
    pub(super) fn new(size: usize) -> Self {
        Self { places: Mutex::new((0..size).map(|_| None).collect()), returned: Condvar::new() }
    }

    pub(super) fn borrow(
        &self,
        connect: impl FnOnce() -> Result<Box<dyn Link>, Lost>,
    ) -> Result<Loan<'_>, Lost> {
        let waited =
            self.returned.wait_timeout_while(lock(&self.places), PATIENCE, |places| places.is_empty());
        let place = waited.unwrap_or_else(PoisonError::into_inner).0.pop();
        let link = place.ok_or_else(|| Lost("all connections are busy".to_owned()))?;
        let mut loan = Loan { pool: self, link: None, is_sound: false };
        loan.link = Some(link.filter(|link| link.is_open()).map_or_else(connect, Ok)?);
        Ok(loan)
    }
}

impl Loan<'_> {
    pub(super) fn link(&mut self) -> &mut dyn Link {
        self.link.as_deref_mut().expect("only a loan that has one leaves the pool")
    }

    pub(super) fn give_back(mut self) {
        self.is_sound = true;
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let link = self.link.take().filter(|_| self.is_sound);
        lock(&self.pool.places).push(link);
        self.pool.returned.notify_one();
    }
}
