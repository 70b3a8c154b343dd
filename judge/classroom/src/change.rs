//! What a teacher changes for one student.

use judge_marks::internal::{Adjustment, Moment};
use judge_report::text::points;
use serde::{Deserialize, Serialize};

/// The default changes nothing. It is stored with the mark that it was applied to.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Change {
    pub(crate) add: f64,
    pub(crate) set: Option<f64>,
    pub(crate) due: Option<OwnDeadline>,
    /// When the student handed in, in place of what the platform says.
    pub(crate) submitted: Option<Moment>,
    pub(crate) comments: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum OwnDeadline {
    At(Moment),
    /// The student is not late, whenever they handed in.
    Waived,
}

impl Change {
    pub(crate) fn adjustment(&self) -> Adjustment {
        Adjustment { add: self.add, set: self.set }
    }

    pub(crate) fn changes_points(&self) -> bool {
        self.adjustment() != Adjustment::default()
    }

    /// The part that holds in each problem of a set. The rest is applied to the total.
    pub(crate) fn times(&self) -> Self {
        Self { due: self.due, submitted: self.submitted, ..Self::default() }
    }

    /// Says what it changes, for the teacher.
    pub(crate) fn notes(&self, has_mark: bool) -> Vec<String> {
        let Self { add, set, due, comments, .. } = self;
        let by_hand = match set {
            Some(set) => Some(format!("set to {} by hand", points(*set))),
            None if *add == 0.0 || !has_mark => None,
            None => Some(format!(
                "{} {} by hand",
                points(add.abs()),
                if *add < 0.0 { "taken off" } else { "added" }
            )),
        };
        let extension = due.map(|_| "has a deadline of their own".to_owned());
        extension
            .into_iter()
            .chain(by_hand)
            .chain(comments.iter().map(|comment| format!("comment: {comment}")))
            .collect()
    }

    /// Takes in another row for the same student. The error is the heading of a column in which the two disagree.
    pub(crate) fn merge(&mut self, other: &Self) -> Result<(), &'static str> {
        self.add += other.add;
        self.comments.extend_from_slice(&other.comments);
        self.set = agreed(self.set, other.set).ok_or("set")?;
        self.due = agreed(self.due, other.due).ok_or("due")?;
        self.submitted = agreed(self.submitted, other.submitted).ok_or("submitted")?;
        Ok(())
    }
}

fn agreed<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<Option<T>> {
    (one.is_none() || other.is_none() || one == other).then(|| one.or(other))
}
