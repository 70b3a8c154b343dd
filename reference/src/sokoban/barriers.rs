//! Finds out how a box on some square would split the floor, without a search of the floor.
//!
//! Walls and boxes that touch, at a side or a corner, form a *barrier*. A box splits the floor exactly when it touches
//! one barrier in two separate places, since that closes a loop. So the eight squares around it and their barriers
//! tell which of its sides the player can get between.

use super::level::{Cell, Direction, Level, PerCell, Ring, SIDES, Way, places};

/// The runs of taken squares around a cell.
#[derive(Clone, Copy)]
struct Runs {
    count: u8,
    /// A place in each run.
    places: [u8; 4],
    /// The free sides between each run and the next.
    gaps: [Ring; 4],
}

/// The index is a ring of taken squares. A corner between two taken sides counts as taken.
static RUNS: [Runs; 256] = {
    let mut table = [Runs { count: 0, places: [0; 4], gaps: [0; 4] }; 256];
    let mut index = 0;
    while index < 256 {
        let ring = index as Ring;
        let taken = ring | (ring.rotate_left(1) & ring.rotate_right(1) & !SIDES);
        let runs = &mut table[index];
        let mut place = 0;
        while place < 8 {
            if taken >> place & 1 == 1 && taken >> ((place + 1) % 8) & 1 == 0 {
                let run = runs.count as usize;
                let mut free = (place + 1) % 8;
                runs.places[run] = place;
                while taken >> free & 1 == 0 {
                    runs.gaps[run] |= 1 << free & SIDES;
                    free = (free + 1) % 8;
                }
                runs.count += 1;
            }
            place += 1;
        }
        index += 1;
    }
    table
};

/// What one more box would do.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// Its sides that the player can walk to from the given one.
    pub(super) sides: Ring,
    /// How many more regions the floor has.
    pub(super) regions: i8,
    /// How many more passages between islands are blocked.
    pub(super) blocked: i8,
}

pub(super) struct Barriers<'a> {
    level: &'a Level,
    boxes: Vec<Cell>,
    /// The taken squares around each cell.
    pub(super) taken: PerCell<Ring>,
    /// For each island and box, the lowest cell of its barrier.
    labels: PerCell<Cell>,
    /// The box that is left out, and whether the labels had to change for that.
    lifted: Option<Cell>,
    whole_labels: Vec<Cell>,
    is_relabelled: bool,
}

impl<'a> Barriers<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let walls =
            |ring: &[Cell; 8]| (0..8).fold(0, |walls, at| walls | Ring::from(ring[at] < level.islands) << at);
        let mut barriers = Self {
            level,
            boxes: Vec::new(),
            taken: PerCell(level.rings.0.iter().map(walls).collect()),
            labels: level.table(0),
            lifted: None,
            whole_labels: Vec::new(),
            is_relabelled: false,
        };
        barriers.arrange(&[]);
        barriers
    }

    /// Returns the number of blocked passages: the times that boxes join one island to another.
    pub(super) fn arrange(&mut self, boxes: &[Cell]) -> i32 {
        let earlier = self.boxes.drain(..).chain(self.lifted.take());
        earlier.chain(boxes.iter().copied()).for_each(|cell| toggle(self.level, &mut self.taken, cell));
        self.boxes.extend(boxes);
        self.is_relabelled = false;
        self.label();
        self.whole_labels.clone_from(&self.labels.0);
        (0..self.level.islands).filter(|&island| self.labels[island] != island).count() as i32
    }

    /// Leaves out the box on `cell`, and puts back the one that was left out before.
    pub(super) fn lift(&mut self, cell: Cell) {
        let put_back = self.lifted.replace(cell);
        put_back.into_iter().chain([cell]).for_each(|cell| toggle(self.level, &mut self.taken, cell));
        let holds_together = RUNS[usize::from(self.taken[cell])].count > 1;
        if holds_together {
            self.label();
        } else if self.is_relabelled {
            self.labels.0.clone_from(&self.whole_labels);
        }
        self.is_relabelled = holds_together;
    }

    fn label(&mut self) {
        let level = self.level;
        let labels = &mut self.labels;
        let members = || (0..level.islands).chain(self.boxes.iter().copied());
        let root = |labels: &mut PerCell<Cell>, mut cell: Cell| {
            while labels[cell] != cell {
                labels[cell] = labels[labels[cell]];
                cell = labels[cell];
            }
            cell
        };
        members().for_each(|cell| labels[cell] = cell);
        for &cell in self.boxes.iter().filter(|&&cell| Some(cell) != self.lifted) {
            let mut own = root(labels, cell);
            for place in places(self.taken[cell].into()) {
                let other = root(labels, level.rings[cell][place & 7]);
                labels[own.max(other)] = own.min(other);
                own = own.min(other);
            }
        }
        members().for_each(|cell| labels[cell] = root(labels, cell));
    }

    /// Where a box on `cell` goes when the player moves it from `side`, if there is room.
    pub(super) fn shift(&self, way: Way, cell: Cell, side: Direction) -> Option<Cell> {
        let (heading, last) = match way {
            Way::Forward => (side ^ 2, cell),
            Way::Backward => (side, self.level.next(cell, side)),
        };
        (self.taken[last] >> (2 * heading) & 1 == 0).then(|| self.level.next(cell, heading))
    }

    /// What a box on the free `cell` would do, with the player on one of the sides `from`.
    #[inline]
    pub(super) fn cut(&self, cell: Cell, from: Ring) -> Cut {
        let taken = self.taken[cell];
        let runs = &RUNS[usize::from(taken)];
        let free = !taken & SIDES;
        let mut cut = Cut { sides: free, regions: -i8::from(free == 0), blocked: 0 };
        if runs.count < 2 {
            return cut;
        }
        let labels = runs.places.map(|place| self.labels[self.level.rings[cell][usize::from(place & 7)]]);
        let mut anchored = 0;
        for run in 0..usize::from(runs.count) {
            match (0..run).rfind(|&earlier| labels[earlier] == labels[run]) {
                Some(earlier) => {
                    let inside = runs.gaps[earlier..run].iter().fold(0, |all, gap| all | gap);
                    cut.sides &= if inside & from != 0 { inside } else { !inside };
                    cut.regions += 1;
                }
                None => anchored += i8::from(labels[run] < self.level.islands),
            }
        }
        cut.blocked = (anchored - 1).max(0);
        cut
    }
}

/// Tells the cells around `cell` that a box has come or gone there.
fn toggle(level: &Level, taken: &mut PerCell<Ring>, cell: Cell) {
    for (place, next) in level.rings[cell].into_iter().enumerate() {
        taken[next] ^= 1 << (place ^ 4);
    }
}
