//! The cube and its six moves.

/// A face, which names its clockwise quarter turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Face(u8);

const LETTERS: &[u8; 6] = b"BDFLRU";

/// For each face, in the order of [`LETTERS`]: each sticker of a cycle goes to the next position.
const CYCLES: [[[usize; 4]; 3]; 6] = [
    [[0, 6, 23, 13], [1, 4, 22, 15], [16, 17, 19, 18]],
    [[6, 10, 14, 18], [7, 11, 15, 19], [20, 21, 23, 22]],
    [[2, 12, 21, 7], [3, 14, 20, 5], [8, 9, 11, 10]],
    [[0, 8, 20, 19], [2, 10, 22, 17], [4, 5, 7, 6]],
    [[1, 18, 21, 9], [3, 16, 23, 11], [12, 13, 15, 14]],
    [[0, 1, 3, 2], [4, 16, 12, 8], [5, 17, 13, 9]],
];

impl Face {
    /// The faces in the order of their letters: B, D, F, L, R, U.
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    /// The face's letter.
    pub fn letter(self) -> char {
        char::from(LETTERS[usize::from(self.0)])
    }

    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        LETTERS.iter().position(|&known| known == letter).map(|index| Self::ALL[index])
    }
}

/// The colours of the 24 stickers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cube(pub(super) [u8; 24]);

impl Cube {
    /// A solved cube with white on top and green in front.
    pub const SOLVED: Self = Self(*b"WWWWOOOOGGGGRRRRBBBBYYYY");

    /// The stickers' letters, face by face in the order U, L, F, R, B, D.
    pub fn stickers(&self) -> [u8; 24] {
        self.0
    }

    /// The cube after a clockwise quarter turn of `face`.
    pub fn turned(&self, face: Face) -> Self {
        let mut next = self.0;
        for cycle in CYCLES[usize::from(face.0)] {
            for from in 0..4 {
                next[cycle[(from + 1) % 4]] = self.0[cycle[from]];
            }
        }
        Self(next)
    }

    /// The cube that a turn of `face` makes into this one.
    pub fn turned_back(&self, face: Face) -> Self {
        self.turned(face).turned(face).turned(face)
    }

    /// Every cube has four stickers of each colour, so six plain faces have six different colours.
    pub(super) fn is_solved(&self) -> bool {
        self.0.chunks(4).all(|face| face == [face[0]; 4])
    }

    fn is_plain(&self, face: Face) -> bool {
        const FIRST_STICKERS: [usize; 6] = [16, 20, 8, 4, 12, 0];
        let first = FIRST_STICKERS[usize::from(face.0)];
        self.0[first..first + 4] == [self.0[first]; 4]
    }

    /// Every solution of at most `limit` moves, in order, found by trying all sequences.
    pub(super) fn solutions(&self, limit: usize) -> Vec<String> {
        let mut found = Vec::new();
        self.extend_solutions(limit, &mut String::new(), &mut found);
        found
    }

    fn extend_solutions(&self, limit: usize, moves: &mut String, found: &mut Vec<String>) {
        if self.is_solved() {
            found.push(moves.clone());
        } else if moves.len() < limit {
            // A turn only spins its own face, so the face of the last move must have one colour already.
            let is_last = moves.len() + 1 == limit;
            for face in Face::ALL.into_iter().filter(|&face| !is_last || self.is_plain(face)) {
                moves.push(face.letter());
                self.turned(face).extend_solutions(limit, moves, found);
                moves.pop();
            }
        }
    }

    /// The unfolded cube, as in the statement.
    pub(super) fn net(&self) -> String {
        let pair = |first: usize| format!("{} {}", char::from(self.0[first]), char::from(self.0[first + 1]));
        let cap = |first: usize| format!("     {}\n     {}\n", pair(first), pair(first + 2));
        let belt = |first: usize| [0, 4, 8, 12].map(|face| pair(first + face)).join("  ");
        format!("{}{}\n{}\n{}", cap(0), belt(4), belt(6), cap(20))
    }
}
