//! The cheapest way to give each of n rows a column of its own, by the Hungarian method.
//!
//! Rows are added one at a time, each along the cheapest chain of swaps. When some rows' costs change, only
//! those are added again, in n² steps each. The Sokoban search relies on that, and on
//! allocating nothing per call, which the general-purpose crates do not offer.

const FREE: usize = usize::MAX;

#[derive(Default)]
pub(crate) struct Assignment {
    row_of: Vec<usize>,
    /// Prices keep every reduced cost at zero or more, and at zero for the chosen pairs.
    row_prices: Vec<i32>,
    column_prices: Vec<i32>,
    slack: Vec<i32>,
    came_from: Vec<usize>,
    visited: Vec<bool>,
}

impl Assignment {
    /// Solves a problem of `size` rows from nothing.
    pub(crate) fn solve(&mut self, size: usize, cost: impl Fn(usize, usize) -> i32) {
        refill(&mut self.row_of, size, FREE);
        refill(&mut self.row_prices, size, 0);
        refill(&mut self.column_prices, size, 0);
        (0..size).for_each(|row| self.add(row, &cost));
    }

    /// Solves the problem again after a change in the costs of some rows.
    pub(crate) fn revise(&mut self, is_changed: impl Fn(usize) -> bool, cost: impl Fn(usize, usize) -> i32) {
        // Without this shift, the rows' prices and the columns' would drift apart for ever.
        let drift = self.column_prices.iter().copied().max().unwrap_or(0);
        self.column_prices.iter_mut().for_each(|price| *price -= drift);
        self.row_prices.iter_mut().for_each(|price| *price += drift);
        self.row_of.iter_mut().filter(|row| is_changed(**row)).for_each(|row| *row = FREE);
        (0..self.row_of.len()).filter(|&row| is_changed(row)).for_each(|row| self.add(row, &cost));
    }

    /// Prices a row with these `costs`. Replacing one row by another raises the total by at least their prices' difference.
    pub(crate) fn price(&self, costs: &[i16]) -> i32 {
        costs.iter().zip(&self.column_prices).map(|(&cost, price)| i32::from(cost) - price).min().unwrap_or(0)
    }

    /// The row that each column was given.
    pub(crate) fn rows(&self) -> &[usize] {
        &self.row_of
    }

    /// The sum of the chosen pairs' costs.
    pub(crate) fn total(&self) -> i32 {
        self.row_prices.iter().chain(&self.column_prices).map(|&price| i64::from(price)).sum::<i64>() as i32
    }

    fn add(&mut self, new_row: usize, cost: &impl Fn(usize, usize) -> i32) {
        let size = self.row_of.len();
        refill(&mut self.slack, size, i32::MAX);
        refill(&mut self.came_from, size, FREE);
        refill(&mut self.visited, size, false);

        // Dijkstra's algorithm over the columns, until it reaches a free one.
        let mut row = new_row;
        let mut column = FREE;
        while row != FREE {
            let mut least = i32::MAX;
            let mut nearest = FREE;
            for next in (0..size).filter(|&next| !self.visited[next]) {
                let reduced = cost(row, next) - self.row_prices[row] - self.column_prices[next];
                if reduced < self.slack[next] {
                    self.slack[next] = reduced;
                    self.came_from[next] = column;
                }
                if self.slack[next] < least {
                    least = self.slack[next];
                    nearest = next;
                }
            }
            self.row_prices[new_row] += least;
            for next in 0..size {
                if self.visited[next] {
                    self.row_prices[self.row_of[next]] += least;
                    self.column_prices[next] -= least;
                } else {
                    self.slack[next] -= least;
                }
            }
            self.visited[nearest] = true;
            row = self.row_of[nearest];
            column = nearest;
        }
        while column != FREE {
            let previous = self.came_from[column];
            self.row_of[column] = if previous == FREE { new_row } else { self.row_of[previous] };
            column = previous;
        }
    }
}

fn refill<T: Clone>(vector: &mut Vec<T>, size: usize, value: T) {
    vector.clear();
    vector.resize(size, value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cheapest_by_trying_all(costs: &[Vec<i32>], taken: u32) -> i32 {
        let Some((row, rest)) = costs.split_first() else { return 0 };
        (0..row.len())
            .filter(|column| taken & 1 << column == 0)
            .map(|column| row[column] + cheapest_by_trying_all(rest, taken | 1 << column))
            .min()
            .unwrap()
    }

    #[test]
    fn solving_and_revising_find_the_cheapest_assignment() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in (1..=6).cycle().take(300) {
            let mut row = || -> Vec<i32> { (0..size).map(|_| random.i32(0..20)).collect() };
            let mut costs: Vec<_> = (0..size).map(|_| row()).collect();
            let mut assignment = Assignment::default();
            assignment.solve(size, |row, column| costs[row][column]);
            assert_eq!(assignment.total(), cheapest_by_trying_all(&costs, 0));

            let changed = size / 2;
            let before = assignment.total();
            let price =
                |costs: &[i32]| assignment.price(&costs.iter().map(|&cost| cost as i16).collect::<Vec<_>>());
            let old = std::mem::replace(&mut costs[changed], row());
            assert!(before + price(&costs[changed]) - price(&old) <= cheapest_by_trying_all(&costs, 0));

            costs[0] = row();
            assignment.revise(|row| row == 0 || row == changed, |row, column| costs[row][column]);
            let chosen: i32 = (0..size).map(|column| costs[assignment.rows()[column]][column]).sum();
            assert_eq!([assignment.total(), chosen], [cheapest_by_trying_all(&costs, 0); 2]);
        }
    }
}
