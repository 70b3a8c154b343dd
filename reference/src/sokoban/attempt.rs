//! One strategy at work: it makes its plans and then searches, and can be paused at any point.

use super::level::Way;
use super::plan::Plan;
use super::planner::Planner;
use super::search::{End, Search};
use super::strategy::Strategy;
use super::tables::Tables;

pub(super) struct Attempt<'a> {
    tables: &'a Tables<'a>,
    strategy: Strategy,
    /// The work after which a planner must make do with what it has.
    most_planning: usize,
    planner: Option<Planner<'a>>,
    /// Each of the strategy's ways gets a search, once it has its plan.
    searches: Vec<Search<'a>>,
    planned_work: usize,
    granted: usize,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(tables: &'a Tables<'a>, strategy: Strategy, most_planning: usize) -> Self {
        let searches = Vec::with_capacity(strategy.ways.len());
        Self { tables, strategy, most_planning, planner: None, searches, planned_work: 0, granted: 0 }
    }

    /// Does `work` more units of work, less any that it overran in its last turn. It stops early if the time is up.
    pub(super) fn advance(&mut self, work: usize) -> Option<End> {
        self.granted = self.granted.saturating_add(work);
        while self.work() < self.granted && !self.tables.budget.is_out_of_time() {
            if let Some(&way) = self.strategy.ways.get(self.searches.len()) {
                self.prepare(way);
                continue;
            }
            self.searches.sort_by_key(Search::work);
            let (search, others) = self.searches.split_first_mut().expect("a strategy has a way");
            if let Some(end) = search.step(others.first().map(|other| &other.tree)) {
                return Some(end);
            }
        }
        None
    }

    /// Takes one step towards the search that goes `way`.
    fn prepare(&mut self, way: Way) {
        let Tables { level, budget, .. } = self.tables;
        let strategy = self.strategy;
        let plan = match strategy.planning {
            None => Plan::unordered(level, way, *budget),
            Some(planning) => {
                let planner =
                    self.planner.get_or_insert_with(|| Planner::new(level, way, planning, strategy.seed));
                if planner.step() && planner.work < self.most_planning {
                    return;
                }
                self.planned_work += planner.work;
                planner.plan(*budget)
            }
        };
        self.planner = None;
        self.searches.push(Search::new(self.tables, way, strategy, plan));
    }

    pub(super) fn work(&self) -> usize {
        let planning = self.planned_work + self.planner.as_ref().map_or(0, |planner| planner.work);
        planning + self.searches.iter().map(Search::work).sum::<usize>()
    }

    pub(super) fn positions(&self) -> usize {
        self.searches.iter().map(|search| search.tree.nodes.len()).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        self.planner.iter().map(Planner::bytes).chain(self.searches.iter().map(Search::bytes)).sum()
    }
}
