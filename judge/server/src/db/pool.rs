//! A bounded number of connections, made when they are needed.

use std::sync::{Condvar, Mutex, PoisonError};

use super::driver::{DbError, DbResult, Driver, TIMEOUT};
use crate::threads::lock;

pub(super) struct Pool {
    /// There is a place for each connection that is not in use, which may be empty. The last place is used first.
    places: Mutex<Vec<Option<Box<dyn Driver>>>>,
    returned: Condvar,
}

/// A place that is in use. When it is dropped, it returns to the pool with the connection that is in it by then.
pub(super) struct Place<'a> {
    pool: &'a Pool,
    pub(super) driver: Option<Box<dyn Driver>>,
}

impl Pool {
    pub(super) fn new(size: usize) -> Self {
        Self { places: Mutex::new((0..size).map(|_| None).collect()), returned: Condvar::new() }
    }

    pub(super) fn take(&self) -> DbResult<Place<'_>> {
        let waited = self.returned.wait_timeout_while(lock(&self.places), TIMEOUT, |free| free.is_empty());
        let place = waited.unwrap_or_else(PoisonError::into_inner).0.pop();
        let driver = place.ok_or_else(|| DbError("all connections are busy".to_owned()))?;
        Ok(Place { pool: self, driver })
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        lock(&self.pool.places).push(self.driver.take());
        self.pool.returned.notify_one();
    }
}
