//! Maps a list on several threads, with the same result that one thread would give.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread::Scope;

use judge_sandbox::Cancel;

use crate::error::{Error, Result};

const UNPOISONED: &str = "no work is done under the lock";

pub(crate) fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// The cores that submissions share. A submission that is alone runs its tests on all of them, and gives them up one
/// by one as others arrive. The default pool shares nothing.
#[derive(Debug, Clone, Default)]
pub struct CorePool(Option<Arc<AtomicIsize>>);

/// A core that is taken from a [`CorePool`] until this is dropped.
pub(crate) struct Core<'a>(&'a AtomicIsize);

impl CorePool {
    /// The caller must judge at most `count` submissions at once.
    pub fn new(count: NonZeroUsize) -> Self {
        Self(Some(Arc::new(AtomicIsize::new(count.get() as isize))))
    }

    /// Takes a core without waiting. If none is free, a thread of another submission ends after its current test.
    pub(crate) fn take(&self) -> Option<Core<'_>> {
        self.0.as_deref().inspect(|idle| _ = idle.fetch_sub(1, Relaxed)).map(Core)
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}

/// A budget of threads. The work on one item may map a list of its own, which then gets the idle threads.
pub(crate) struct Workers<'a> {
    /// How many more threads may be started. While it is below 0, threads must end.
    idle: Arc<AtomicIsize>,
    cancel: &'a Cancel,
}

impl<'a> Workers<'a> {
    /// Without a `count`, there is one thread for each core.
    pub(crate) fn new(count: Option<NonZeroUsize>, cancel: &'a Cancel) -> Self {
        Self { idle: Arc::new(AtomicIsize::new(count.unwrap_or_else(cores).get() as isize - 1)), cancel }
    }

    pub(crate) fn sharing(self, pool: &CorePool) -> Self {
        Self { idle: pool.0.clone().unwrap_or(self.idle), ..self }
    }

    /// Returns the results in order, or the error of the earliest item that fails.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_until(items, work, |_| false)
    }

    /// Like [`Self::map`], but ends with the first result that `is_last`.
    pub(crate) fn map_until<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(items.len());
        let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<Option<R>>>());
        let errors = Mutex::new(BTreeMap::new());
        let take = || {
            let index = next.fetch_add(1, Relaxed);
            let left = end.load(Relaxed).checked_sub(index + 1)?;
            (!self.cancel.is_set()).then_some((index, left))
        };
        let step = |index: usize| {
            let result = work(&items[index]);
            if result.as_ref().map_or(true, &is_last) {
                end.fetch_min(index + 1, Relaxed);
            }
            match result {
                Ok(value) => results.lock().expect(UNPOISONED)[index] = Some(value),
                Err(error) => drop(errors.lock().expect(UNPOISONED).insert(index, error)),
            }
        };
        let threads = Threads { idle: &self.idle, busy: 1.into(), take: &take, step: &step };
        std::thread::scope(|scope| threads.work(scope));
        if self.cancel.is_set() {
            return Err(Error::Interrupted);
        }
        let end = end.into_inner();
        let first_error = errors.into_inner().expect(UNPOISONED).pop_first();
        if let Some((_, error)) = first_error.filter(|(index, _)| *index < end) {
            return Err(error);
        }
        Ok(results.into_inner().expect(UNPOISONED).into_iter().take(end).map_while(|result| result).collect())
    }
}

/// The threads that work on one list.
struct Threads<'a> {
    idle: &'a AtomicIsize,
    busy: AtomicUsize,
    /// Gives the next item's index, and the number of items after it.
    take: &'a (dyn Fn() -> Option<(usize, usize)> + Sync),
    step: &'a (dyn Fn(usize) + Sync),
}

impl Threads<'_> {
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let claim = || self.idle.fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then(|| idle - 1));
        let leave = || self.busy.fetch_update(Relaxed, Relaxed, |busy| (busy > 1).then(|| busy - 1));
        while let Some((index, left)) = (self.take)() {
            if left > 0 && claim().is_ok() {
                self.busy.fetch_add(1, Relaxed);
                scope.spawn(|| self.work(scope));
            }
            (self.step)(index);
            if self.idle.load(Relaxed) < 0 && leave().is_ok() {
                self.idle.fetch_add(1, Relaxed);
                return;
            }
        }
        // The last thread to finish is not counted as idle, because the caller goes on in its stead.
        if self.busy.fetch_sub(1, Relaxed) > 1 {
            self.idle.fetch_add(1, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering;

    use super::*;

    #[test]
    fn an_inner_list_gets_the_idle_threads_and_no_more() {
        let cancel = Cancel::default();
        let workers = Workers::new(NonZeroUsize::new(3), &cancel);
        let running = AtomicUsize::new(0);
        let most = AtomicUsize::new(0);
        let inner = |_: &()| {
            most.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(2));
            Ok(running.fetch_sub(1, Ordering::SeqCst))
        };
        workers.map(&[60, 0, 0, 0], |&length| workers.map(&vec![(); length], inner)).unwrap();
        assert_eq!((most.into_inner(), workers.idle.load(Ordering::SeqCst)), (3, 2));
    }

    #[test]
    fn a_list_gives_up_a_shared_core_to_a_newcomer() {
        let cancel = Cancel::default();
        let pool = CorePool::new(NonZeroUsize::new(2).unwrap());
        let workers = Workers::new(None, &cancel).sharing(&pool);
        let own = pool.take();
        let both_run = std::sync::Barrier::new(2);
        let newcomer = Mutex::new(None);
        let work = |&item: &u32| {
            if item < 2 {
                both_run.wait();
                newcomer.lock().unwrap().get_or_insert_with(|| pool.take());
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
            Ok(std::thread::current().id())
        };
        let threads = workers.map(&(0..20).collect::<Vec<_>>(), work).unwrap();
        assert!(threads[0] != threads[1] && threads[3..].iter().all(|&thread| thread == threads[2]));
        drop((own, newcomer));
        assert_eq!(workers.idle.load(Ordering::SeqCst), 2);
    }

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
