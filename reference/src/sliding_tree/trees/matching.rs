//! The cheapest way to send the tiles of each kind to the cells that a tree has for that kind.
//!
//! This is the Hungarian method, kept up to date as the tree changes: one cell leaves a kind and another joins it,
//! and the tiles shift along the cheapest chain between the two. It differs from `crate::assignment` in what the
//! annealing needs to run it at every step: it is one small value to copy, and it works on eight tiles at a time.
//!
//! A tree may have up to [`SPARE`] cells too many or too few of a kind. A cell too many goes to a spare tile,
//! and a tile too many goes to [`Cell::NOWHERE`].

use std::ops::Range;

use wide::i16x8;

use crate::sliding_tree::grid::{ByCell, Cell, Grid, HIGHEST_TRAVEL, KINDS, Kind, Picture};

pub(super) const SPARE: usize = 2;
/// The travel cost of a tile without a cell, or a cell without a tile. No real one is as high as two of these, so a
/// kind never has one of each.
pub(super) const UNMATCHED: i32 = HIGHEST_TRAVEL / 2 + 1;
const LANES: usize = 8;
/// Each kind has a run of slots: its tiles, its spare tiles, and padding up to whole blocks of [`LANES`].
const SLOTS: usize = 256;
/// The longest run, of 99 equal tiles.
const MOST_BLOCKS: usize = (99 + SPARE).div_ceil(LANES);
const PADDING: i16 = i16::MAX / 2;

/// A number for each slot.
type Row = [i16x8; SLOTS / LANES];

/// The board's tiles, and their travel costs to every cell.
pub(super) struct Costs {
    /// For each slot, the cell of its tile.
    tiles: [Cell; SLOTS],
    slots: [Range<usize>; KINDS],
    travel: Box<ByCell<Row>>,
}

impl Costs {
    pub(super) fn new(grid: &Grid, board: &Picture) -> Self {
        let mut tiles = [Cell::WALL; SLOTS];
        let mut end: usize = 0;
        let slots = std::array::from_fn(|kind| {
            let cells = if kind == 0 { Vec::new() } else { grid.cells_of(board, kind as Kind) };
            let start = end.next_multiple_of(LANES);
            end = start + cells.len() + SPARE;
            tiles[start..end].fill(Cell::NOWHERE);
            tiles[start..end - SPARE].copy_from_slice(&cells);
            start..end
        });
        let travel_cost = |tile: Cell, home: Cell| match (tile, home) {
            (Cell::WALL, _) => PADDING,
            (Cell::NOWHERE, Cell::NOWHERE) => 0,
            (Cell::NOWHERE, _) | (_, Cell::NOWHERE) => UNMATCHED as i16,
            _ => grid.travel_cost(tile, home) as i16,
        };
        let (blocks, _) = tiles.as_chunks::<LANES>();
        let row = |home: Cell| {
            std::array::from_fn(|block| i16x8::new(blocks[block].map(|tile| travel_cost(tile, home))))
        };
        Self { tiles, slots, travel: Box::new(ByCell::from_fn(row)) }
    }

    /// The tiles of `kind` whose homes differ between two matchings: each one's cell, old home and new home.
    pub(super) fn differences<'a>(
        &'a self,
        kind: Kind,
        old: &'a Matching,
        new: &'a Matching,
    ) -> impl Iterator<Item = (Cell, Cell, Cell)> + 'a {
        let slots = &self.slots[usize::from(kind)];
        (slots.start..slots.end - SPARE)
            .filter(|&slot| old.homes[slot] != new.homes[slot])
            .map(|slot| (self.tiles[slot], old.homes[slot], new.homes[slot]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Matching {
    homes: [Cell; SLOTS],
    /// Each home has the tile whose travel cost less its price is lowest. That proves the matching cheapest.
    prices: Row,
}

impl Matching {
    /// At first no tile has a home.
    pub(super) fn new(table: &Costs) -> Self {
        let prices = table.travel[Cell::NOWHERE].map(|travel| travel & travel.simd_lt(i16x8::splat(PADDING)));
        Self { homes: [Cell::NOWHERE; SLOTS], prices }
    }

    /// `kind` loses the home `old` and gains `new`; either may be nowhere. Returns what that adds to the travel costs.
    pub(super) fn replace(&mut self, table: &Costs, kind: Kind, old: Cell, new: Cell) -> i32 {
        let slots = &table.slots[usize::from(kind)];
        let start = slots.start / LANES;
        match slots.len().div_ceil(LANES) {
            1 => self.shift::<1>(table, start..start + 1, old, new),
            2 => self.shift::<2>(table, start..start + 2, old, new),
            3 => self.shift::<3>(table, start..start + 3, old, new),
            count => self.shift::<MOST_BLOCKS>(table, start..start + count, old, new),
        }
    }

    /// Dijkstra's algorithm over the tiles in at most `N` blocks, from the new home to the tile that the old one frees.
    #[inline(always)]
    fn shift<const N: usize>(&mut self, table: &Costs, blocks: Range<usize>, old: Cell, new: Cell) -> i32 {
        let count = if N < MOST_BLOCKS { N } else { blocks.len() };
        let homes = &mut self.homes[blocks.start * LANES..][..count * LANES];
        let prices = &mut self.prices[blocks.start..][..count];
        let travel = |home: Cell| &table.travel[home][blocks.start..][..count];
        let lane = |blocks: &[i16x8], tile: usize| blocks[tile / LANES].as_array()[tile % LANES];
        let tiles =
            |block: usize| i16x8::new([0, 1, 2, 3, 4, 5, 6, 7]) + i16x8::splat((block * LANES) as i16);
        let freed = homes.iter().position(|&home| home == old).expect("the kind has that home");

        let mut distances = [i16x8::splat(i16::MAX); N];
        let mut came_from = [i16x8::splat(-1); N];
        let mut settled = [i16x8::splat(i16::MIN); N];
        (0..count).for_each(|block| distances[block] = travel(new)[block] - prices[block]);
        loop {
            let open = |block: usize| distances[block].max(settled[block]);
            let least = (1..count).fold(open(0), |least, block| least.min(open(block))).reduce_min();
            if least >= lane(&distances, freed) {
                break;
            }
            let if_least = |block: usize| open(block).simd_eq(i16x8::splat(least)) & tiles(block);
            let nearest = (1..count).fold(if_least(0), |last, block| last.max(if_least(block))).reduce_max();
            let tile = nearest as usize;
            let nearest = i16x8::splat(nearest);
            let onward = travel(homes[tile]);
            let so_far = i16x8::splat(least - lane(onward, tile) + lane(prices, tile));
            for block in 0..count {
                let through = so_far + onward[block] - prices[block];
                settled[block] ^= tiles(block).simd_eq(nearest);
                came_from[block] ^= (came_from[block] ^ nearest) & through.simd_lt(distances[block]);
                distances[block] = distances[block].min(through);
            }
        }

        let length = lane(&distances, freed);
        let change = length + lane(prices, freed) - lane(travel(old), freed);
        // Only the prices' differences matter. Holding the first one still keeps them all small.
        let first = i16x8::splat(length.min(lane(&distances, 0)));
        for block in 0..count {
            let is_tile = travel(new)[block].simd_lt(i16x8::splat(PADDING));
            prices[block] += (distances[block].min(i16x8::splat(length)) - first) & is_tile;
        }
        let mut tile = freed;
        while let Ok(previous) = usize::try_from(lane(&came_from, tile)) {
            homes[tile] = homes[previous];
            tile = previous;
        }
        homes[tile] = new;
        i32::from(change)
    }
}
