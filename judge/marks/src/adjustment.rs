//! What a teacher changes in a mark by hand.

/// The changes to one mark. The default changes nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Adjustment {
    /// These points are added after the late penalty. They may be negative.
    pub add: f64,
    /// This replaces the mark, with its penalty and whatever is added.
    pub set: Option<f64>,
}

impl Adjustment {
    /// Gives the final mark. Points that are taken off never lead below 0, while added ones may lead past the maximum.
    /// Where there is no `mark`, only a replacement makes one.
    pub fn apply(self, mark: Option<f64>) -> Option<f64> {
        self.set.or(mark.map(|mark| (mark + self.add).max(mark.min(0.0))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_added_to_a_mark_unless_it_is_replaced() {
        let table = [
            (Some(7.0), 0.0, None, Some(7.0)),
            (Some(7.0), 5.0, None, Some(12.0)),
            (Some(7.0), -9.0, None, Some(0.0)),
            (Some(-3.0), -1.0, None, Some(-3.0)),
            (Some(7.0), 5.0, Some(2.0), Some(2.0)),
            (None, 5.0, None, None),
            (None, 0.0, Some(2.0), Some(2.0)),
        ];
        for (mark, add, set, expected) in table {
            assert_eq!(Adjustment { add, set }.apply(mark), expected, "{mark:?} {add} {set:?}");
        }
    }
}
