//! Tells whose work each hand-in of a download is. Two hand-ins that have an owner in common are no pair.

use std::collections::BTreeMap;

use crate::download::Download;
use crate::download::hand_in::HandIn;
use crate::names::{id_key, person_key};
use crate::platform::Platform;

/// More files than this with one name and a number are taken for those of different students.
const MOST_VERSIONS: usize = 5;
/// Any student may give their file one of these names, perhaps with a number after it.
const COMMON_NAMES: &str = "archive assignment code exercise homework hw lab main program project solution solve src \
                            submission task";

/// Gives the owners of each hand-in. No other download has this `number`, since a team's name holds only in its own.
pub(super) fn of_download(download: &Download, number: usize) -> Vec<Vec<String>> {
    let hand_ins = &download.hand_ins;
    let student = |id: &str| format!("student {}", id_key(id));
    let team = |name: &str| format!("team {number} {name}");
    let mut owners = Vec::from_iter(download.students().map(|own| vec![student(&own.id)]));
    let mut add =
        |more: Vec<Option<String>>| owners.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
    match download.platform {
        Platform::Plain => {
            add(rare(hand_ins, MOST_VERSIONS, |own| without_version(&own.student.id).map(student)))
        }
        Platform::Moodle => {
            // Moodle gives a student another id in each assignment, so only the name stays the same over the years.
            add(rare(hand_ins, 1, |own| person(&own.student.name)));
            let groups = Vec::from_iter(download.students().map(|own| moodle_group(&own.name).map(team)));
            // In a team assignment everybody has a group, while a hyphen in a few names is only part of those.
            if groups.iter().all(Option::is_some) {
                add(groups);
            }
        }
        // Each member of a team is given the team's folder as an attempt.
        Platform::Gradescope | Platform::GitHubClassroom => {
            for (own, hand_in) in owners.iter_mut().zip(hand_ins) {
                own.extend(hand_in.attempts.iter().filter(|name| !name.is_empty()).map(|name| team(name)));
            }
        }
        _ => {}
    }
    owners
}

/// Gives the `owner` of each hand-in, unless more than `most` have the same.
fn rare(hand_ins: &[HandIn], most: usize, owner: impl Fn(&HandIn) -> Option<String>) -> Vec<Option<String>> {
    let owners = Vec::from_iter(hand_ins.iter().map(owner));
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    owners.iter().flatten().for_each(|owner| *counts.entry(owner).or_default() += 1);
    owners.iter().map(|owner| owner.clone().filter(|owner| counts[owner] <= most)).collect()
}

/// Gives `ann` for `ann (1)` and `ann_v2`. A browser also numbers the `solution.c` of different students, so a name
/// like that gives nothing.
fn without_version(id: &str) -> Option<&str> {
    let suffix =
        regex!(r"(?i)(?: ?\(\d{1,2}\)| - copy|[ _.-](?:v|version[ _-]?)\d{1,2}|[ _-](?:final|resubmi\w+))+$");
    let name = &id[..suffix.find(id)?.start()];
    let word = name.trim_end_matches(|letter: char| !letter.is_alphabetic());
    let is_common =
        name.is_empty() || COMMON_NAMES.split(' ').any(|common| common.eq_ignore_ascii_case(word));
    (!is_common).then_some(name)
}

/// Gives an owner for a person's name. A group's name belongs to other people in each year.
fn person(name: &str) -> Option<String> {
    let is_group = regex!(r"(?i)\d|\b(?:group|team|gruppe|groupe|grupo|gruppo|groep)\b").is_match(name);
    (!is_group && name.contains(' ')).then(|| format!("person {}", person_key(name)))
}

/// Gives `Team 1` for `Team 1-Ann Lee`, which is how Moodle names a member's copy of the team's files.
fn moodle_group(name: &str) -> Option<&str> {
    name.rsplit_once('-').filter(|(_, member)| person(member).is_some()).map(|(group, _)| group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_suffix_makes_a_version() {
        for id in
            ["ann (1)", "ann(2)", "ann_v2", "ann-V3", "ann - Copy (2)", "ann_final_v2", "ann resubmitted"]
        {
            assert_eq!(without_version(id), Some("ann"), "{id}");
        }
        for id in [
            "ann",
            "ann2",
            "student-1",
            "gpt1-subm0",
            "petrov2",
            "ann_copy",
            "solution (1)",
            "lab3 (2)",
            "(1)",
        ] {
            assert_eq!(without_version(id), None, "{id}");
        }
    }

    #[test]
    fn a_group_stands_before_a_member_s_name() {
        assert_eq!(moodle_group("Team-1-Ann Lee"), Some("Team-1"));
        for name in ["Team-1", "Lab-Group A", "Ann Lee", "Ann Lee-Smith"] {
            assert_eq!(moodle_group(name), None, "{name}");
        }
    }
}
