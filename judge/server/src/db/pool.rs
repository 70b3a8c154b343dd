//! A bounded number of connections, made when they are needed.

use std::sync::{Condvar, Mutex, PoisonError};

use super::driver::{DbError, DbResult, Driver, TIMEOUT};
use crate::threads::lock;

pub(super) struct Pool {
    /// There is a place for each connection that is not in use, which may be empty. The last place is used first.
    places: Mutex<Vec<Option<Box<dyn Driver>>>>,
    returned: Condvar,
}

/// A connection in use. Unless it is given back, it is closed and only its empty place returns to the pool.
pub(super) struct Borrowed<'a> {
    pool: &'a Pool,
    driver: Option<Box<dyn Driver>>,
    is_reusable: bool,
}

impl Pool {
    pub(super) fn new(size: usize) -> Self {
        Self { places: Mutex::new((0..size).map(|_| None).collect()), returned: Condvar::new() }
    }

    pub(super) fn borrow(
        &self,
        connect: impl FnOnce() -> DbResult<Box<dyn Driver>>,
    ) -> DbResult<Borrowed<'_>> {
        let waited =
            self.returned.wait_timeout_while(lock(&self.places), TIMEOUT, |places| places.is_empty());
        let place = waited.unwrap_or_else(PoisonError::into_inner).0.pop();
        let driver = place.ok_or_else(|| DbError("all connections are busy".to_owned()))?;
        let mut borrowed = Borrowed { pool: self, driver: None, is_reusable: false };
        borrowed.driver = Some(driver.filter(|driver| driver.is_open()).map_or_else(connect, Ok)?);
        Ok(borrowed)
    }
}

impl Borrowed<'_> {
    pub(super) fn driver(&mut self) -> &mut dyn Driver {
        self.driver.as_deref_mut().expect("only a loan that has one leaves the pool")
    }

    pub(super) fn give_back(mut self) {
        self.is_reusable = true;
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        let driver = self.driver.take().filter(|_| self.is_reusable);
        lock(&self.pool.places).push(driver);
        self.pool.returned.notify_one();
    }
}
