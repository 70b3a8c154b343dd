//! Finds the regions of two hand-ins that match, by greedy tiling of their statements.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use crate::profile::Statement;

/// Equal statements match only if they have this many nodes together. Any two programs share smaller runs.
const SMALLEST_RUN: u32 = 9;
/// A run can start only at the first so many statements of one shape, which bounds the cost of repetitive code.
const MOST_STARTS: usize = 40;
/// Runs are shown as one region if neither side has more statements than this between them.
const WIDEST_GAP: usize = 1;

/// Two regions that are the same, apart from the disguises that the comparison sees through.
#[derive(Debug)]
pub struct Match {
    /// The region in the pair's first hand-in.
    pub a: Region,
    /// The region in its second one.
    pub b: Region,
    /// Much of the class has each of its statements.
    pub is_common: bool,
}

/// Some lines of a hand-in.
#[derive(Debug)]
pub struct Region {
    /// The index of the file.
    pub file: usize,
    /// They count from 1.
    pub lines: RangeInclusive<usize>,
}

/// Equal statements of two sides, by their indices.
struct Run {
    a: Range<usize>,
    b: Range<usize>,
}

/// One side's statements, and which of them are starter code or already in a run.
struct Side<'p> {
    statements: &'p [Statement],
    is_taken: Vec<bool>,
}

/// Lists the matches in the order of `a`. What matches the `base` is in none of them.
pub(crate) fn matches(
    a: &[Statement],
    b: &[Statement],
    base: &[Statement],
    is_common: impl Fn(&Statement) -> bool,
) -> Vec<Match> {
    let mut sides = [Side::new(a), Side::new(b)];
    for side in &mut sides {
        tile(side, &mut Side::new(base));
    }
    let [side_a, side_b] = &mut sides;
    let mut runs = tile(side_a, side_b);
    runs.sort_unstable_by_key(|run| run.a.start);
    runs.dedup_by(|next, run| {
        let is_near =
            side_a.is_small_gap(run.a.end, next.a.start) && side_b.is_small_gap(run.b.end, next.b.start);
        if is_near {
            run.a.end = next.a.end;
            run.b.end = next.b.end;
        }
        is_near
    });
    let found = |run: Run| Match {
        is_common: a[run.a.clone()].iter().all(&is_common),
        a: region(&a[run.a]),
        b: region(&b[run.b]),
    };
    runs.into_iter().map(found).collect()
}

/// Takes the largest runs first. Of a run that overlaps one that is taken, the free parts are left.
fn tile(a: &mut Side, b: &mut Side) -> Vec<Run> {
    let mut candidates = longest_runs(a, b);
    candidates.sort_by_cached_key(|run| (Reverse(a.size(&run.a)), run.a.start, run.b.start));
    let mut runs = Vec::new();
    for candidate in candidates {
        let places = Vec::from_iter(candidate.a.zip(candidate.b));
        let free = places.split(|&(in_a, in_b)| a.is_taken[in_a] || b.is_taken[in_b]);
        let free = free.filter_map(|part| Some(Run::new(*part.first()?, part.len())));
        for run in Vec::from_iter(free.filter(|run| a.size(&run.a) >= SMALLEST_RUN)) {
            a.is_taken[run.a.clone()].fill(true);
            b.is_taken[run.b.clone()].fill(true);
            runs.push(run);
        }
    }
    runs
}

/// The runs that cannot be made longer at either end.
fn longest_runs(a: &Side, b: &Side) -> Vec<Run> {
    let is_equal = |in_a: usize, in_b: usize| a.statements[in_a].shape == b.statements[in_b].shape;
    // Whether these two statements and the two before them are in one run.
    let extends_run = |in_a: usize, in_b: usize| {
        a.follows_in_file(in_a)
            && b.follows_in_file(in_b)
            && is_equal(in_a - 1, in_b - 1)
            && is_equal(in_a, in_b)
    };
    let starts_in_b = b.starts();
    let mut runs = Vec::new();
    for (shape, starts_in_a) in a.starts() {
        for &in_b in starts_in_b.get(&shape).into_iter().flatten() {
            for &in_a in starts_in_a.iter().filter(|&&in_a| !extends_run(in_a, in_b)) {
                let more = (1..).take_while(|step| extends_run(in_a + step, in_b + step));
                runs.push(Run::new((in_a, in_b), 1 + more.count()));
            }
        }
    }
    runs
}

/// The statements must be from one file, and in its order.
fn region(statements: &[Statement]) -> Region {
    let first = statements[0].lines.first;
    let last = statements.iter().fold(first, |last, statement| last.max(statement.lines.last));
    Region { file: statements[0].file as usize, lines: first as usize..=last as usize }
}

impl Run {
    fn new((a, b): (usize, usize), length: usize) -> Self {
        Self { a: a..a + length, b: b..b + length }
    }
}

impl<'p> Side<'p> {
    fn new(statements: &'p [Statement]) -> Self {
        Self { statements, is_taken: statements.iter().map(|statement| statement.is_starter).collect() }
    }

    fn size(&self, range: &Range<usize>) -> u32 {
        self.statements[range.clone()].iter().map(|statement| statement.size).sum()
    }

    /// The places at which a run can start, by their shapes.
    fn starts(&self) -> FxHashMap<u64, Vec<usize>> {
        let mut starts = FxHashMap::<_, Vec<_>>::default();
        for (place, statement) in self.statements.iter().enumerate() {
            let places = starts.entry(statement.shape).or_default();
            if places.len() < MOST_STARTS {
                places.push(place);
            }
        }
        starts
    }

    /// Whether there is a statement at this place, and one of the same file before it.
    fn follows_in_file(&self, place: usize) -> bool {
        place > 0
            && self.statements.get(place).is_some_and(|this| this.file == self.statements[place - 1].file)
    }

    /// Whether only a few free statements of one file lie between a run's `end` and the `start` of the next.
    fn is_small_gap(&self, end: usize, start: usize) -> bool {
        (end..=end + WIDEST_GAP).contains(&start)
            && (end..=start).all(|place| self.follows_in_file(place))
            && !self.is_taken[end..start].contains(&true)
    }
}
