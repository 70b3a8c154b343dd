//! Totals over several problems, and the ranks that they give.

use crate::time::Moment;

/// Adds up the points of the problems that a student has handed in. There is no total if there are none, or if
/// one of them could not be judged, which must not look like a zero.
pub fn total(points: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    points.reduce(|sum, points| Some(sum? + points?))?
}

/// Adds up the minutes from the start of a contest to each accepted hand-in, if all their times are known.
pub fn contest_minutes(start: Moment, accepted: impl Iterator<Item = Option<Moment>>) -> Option<u64> {
    accepted.map(|time| Some(time?.minutes_since(start))).sum()
}

/// Ranks students from 1, by the greater total and then by the fewer minutes. Those who are level share a rank, and
/// those without a total have none.
pub fn ranks(students: impl Iterator<Item = (Option<f64>, Option<u64>)>) -> Vec<Option<usize>> {
    // Totals that differ only by rounding are level.
    let keys =
        Vec::from_iter(students.map(|(total, minutes)| Some((-(total? * 1e6).round() as i128, minutes))));
    let mut sorted: Vec<_> = keys.iter().flatten().collect();
    sorted.sort_unstable();
    keys.iter().map(|key| key.map(|own| sorted.partition_point(|&&other| other < own) + 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problem_that_was_not_judged_leaves_no_total() {
        let table: [(&[Option<f64>], Option<f64>); 5] = [
            (&[], None),
            (&[Some(0.0)], Some(0.0)),
            (&[Some(1.5), Some(2.0)], Some(3.5)),
            (&[Some(1.5), None], None),
            (&[None, Some(1.5)], None),
        ];
        for (points, expected) in table {
            assert_eq!(total(points.iter().copied()), expected, "{points:?}");
        }
    }

    #[test]
    fn minutes_count_from_the_beginning_of_the_first_minute() {
        let table: [(&[&str], Option<u64>); 5] = [
            (&[], Some(0)),
            (&["09:00:59"], Some(0)),
            (&["09:01:00", "10:00:30"], Some(61)),
            (&["08:00:00", "09:05:00"], Some(5)),
            (&["09:05:00", "unknown"], None),
        ];
        for (times, expected) in table {
            let accepted = times.iter().map(|time| format!("2026-03-02 {time}").parse().ok());
            assert_eq!(contest_minutes("2026-03-02 09:00".parse().unwrap(), accepted), expected, "{times:?}");
        }
    }

    #[test]
    fn those_who_are_level_share_a_rank() {
        let table = [
            (Some(0.3), None, Some(4)),
            (None, None, None),
            (Some(2.0), Some(130), Some(3)),
            (Some(0.1 + 0.2), None, Some(4)),
            (Some(2.0), Some(110), Some(2)),
            (Some(-1.0), None, Some(6)),
            (Some(1e17), None, Some(1)),
        ];
        let found = ranks(table.iter().map(|&(total, minutes, _)| (total, minutes)));
        assert_eq!(found, table.map(|(.., rank)| rank));
    }
}
