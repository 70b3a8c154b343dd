//! Work on a list by several threads, with the result that one thread would give.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Cancel, Error};

const UNPOISONED: &str = "no work is done under the lock";

fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

#[derive(Clone, Copy)]
pub(crate) struct Workers<'a> {
    count: NonZeroUsize,
    cancel: &'a Cancel,
}

impl<'a> Workers<'a> {
    /// By default, one for each core.
    pub(crate) fn new(count: Option<NonZeroUsize>, cancel: &'a Cancel) -> Self {
        Self { count: count.unwrap_or_else(cores), cancel }
    }

    /// The results in order, or the first error in order.
    pub(crate) fn map<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        self.map_until(items, work, |_| false)
    }

    /// Like [`Self::map`], but ends with the first result that `is_last`.
    pub(crate) fn map_until<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Error> + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Result<Vec<R>, Error> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
        let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<Option<R>>>());
        let errors = Mutex::new(BTreeMap::new());
        let worker = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= end.load(Ordering::Relaxed) || self.cancel.is_set() {
                    return;
                }
                let result = work(&items[index]);
                if result.as_ref().map_or(true, &is_last) {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                match result {
                    Ok(value) => results.lock().expect(UNPOISONED)[index] = Some(value),
                    Err(error) => drop(errors.lock().expect(UNPOISONED).insert(index, error)),
                }
            }
        };
        std::thread::scope(|scope| {
            (1..self.count.get().min(items.len())).for_each(|_| drop(scope.spawn(worker)));
            worker();
        });
        if self.cancel.is_set() {
            return Err(Error::Interrupted);
        }
        let end = end.into_inner();
        match errors.into_inner().expect(UNPOISONED).pop_first() {
            Some((index, error)) if index < end => Err(error),
            _ => Ok(results
                .into_inner()
                .expect(UNPOISONED)
                .into_iter()
                .take(end)
                .map_while(|result| result)
                .collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_end_at_the_first_stop_in_order_when_a_later_one_has_begun() {
        let cancel = Cancel::default();
        let workers = Workers::new(NonZeroUsize::new(4), &cancel);
        let both_stops_have_begun = std::sync::Barrier::new(2);
        let work = |&item: &u32| {
            if item == 2 || item == 6 {
                both_stops_have_begun.wait();
            }
            Ok(item)
        };
        let items: Vec<u32> = (0..20).collect();
        assert_eq!(workers.map_until(&items, work, |&item| item == 2 || item == 6).unwrap(), [0, 1, 2]);
    }
}
