//! What depends on the rest of the class: rarity, starter code, archives, clusters and wrong outputs.

use judge_similarity::internal::{Comparison, HandIn, NOTABLE, WrongOutput};

use crate::programs::program;
use crate::support::{compare, file, hand_in, ranked};

fn of(seeds: &[u64]) -> HandIn {
    hand_in("a.c", &program(seeds, "v"))
}

#[test]
fn the_natural_solutions_of_a_short_exercise_are_not_notable() {
    let natural = [
        "n = int(input())\ntotal = 0\nfor i in range(n):\n    total += int(input())\nprint(total)\n",
        "n = int(input())\nprint(sum(int(input()) for _ in range(n)))\n",
        "n = int(input())\nxs = []\nfor i in range(n):\n    xs.append(int(input()))\nprint(sum(xs))\n",
    ];
    let unusual = "import sys\nwords = sys.stdin.read().split()\nstack = [int(word) for word in words[1:]]\n\
        while len(stack) > 1:\n    top = stack.pop()\n    stack[-1] += top * 1\nsys.stdout.write('%d\\n' % stack[0])\n";
    let mut class = Vec::from_iter(natural.iter().cycle().take(30).map(|text| text.to_string()));
    class.extend([unusual.to_owned(), unusual.replace("stack", "pile").replace("word", "item")]);
    let comparison = compare("a.py", &class);
    assert_eq!(ranked(&comparison)[0], (30, 31));
    assert!(comparison.pairs[0].similarity > 0.9, "{:?}", comparison.pairs[0]);
    assert!(comparison.pairs[1].similarity < NOTABLE, "{:?}", comparison.pairs[1]);
    assert_eq!(comparison.clusters, [[30, 31]]);
}

#[test]
fn a_third_of_the_class_with_one_long_program_is_a_cluster() {
    let class = (0..24).map(|student| if student % 3 == 0 { of(&[1, 2]) } else { of(&[student + 10]) });
    let comparison = Comparison::new(class.collect(), Vec::new(), Some(1));
    assert_eq!(comparison.clusters, [[0, 3, 6, 9, 12, 15, 18, 21]]);
    assert_eq!(comparison.distribution[19], 8 * 7 / 2);
    assert_eq!(comparison.distribution.iter().sum::<usize>(), 24 * 23 / 2);
}

#[test]
fn the_top_pairs_are_the_first_of_all_pairs() {
    let class = || (0..12).map(|student| of(&[student % 5, student / 2 + 10])).collect();
    let all = Comparison::new(class(), Vec::new(), None);
    assert!(all.pairs.is_sorted_by(|one, next| one.similarity >= next.similarity));
    assert_eq!(ranked(&Comparison::new(class(), Vec::new(), Some(7))), ranked(&all)[..7]);
}

#[test]
fn starter_code_counts_for_nothing() {
    let class = || vec![of(&[1, 2, 3, 10]), of(&[1, 2, 3, 11]), of(&[1, 2, 3]), of(&[10, 1, 2, 3])];
    let base = vec![file("starter.c", &program(&[1, 2, 3], "v"))];
    assert!(Comparison::new(class(), Vec::new(), None).pairs[1].similarity > NOTABLE);
    let comparison = Comparison::new(class(), base, None);
    assert_eq!(ranked(&comparison)[0], (0, 3));
    assert_eq!(comparison.pairs[0].similarity, 1.0);
    assert!(comparison.pairs[1].similarity < 0.2, "{:?}", comparison.pairs[1]);
}

#[test]
fn starter_code_whose_results_only_the_students_use_counts_for_nothing() {
    let lines = (2..20).map(|number| format!("table = table * {number} + offset({number})\n"));
    let starter: String = lines.collect();
    let class =
        ["print(table)", "save(table, 'out')"].map(|own| hand_in("a.py", &format!("{starter}{own}\n")));
    let comparison = Comparison::new(class.into(), vec![file("a.py", &starter)], None);
    assert!(comparison.pairs[0].similarity < 0.1, "{:?}", comparison.pairs[0]);
}

#[test]
fn archives_own_versions_and_empty_hand_ins_make_no_pairs() {
    let owned =
        |owners: &[&str]| HandIn { owners: owners.iter().map(|&owner| owner.into()).collect(), ..of(&[1]) };
    let archived = |owners| HandIn { is_archived: true, ..owned(owners) };
    let class = vec![
        archived(&["old"]),
        archived(&["ann"]),
        owned(&["ann", "bob"]),
        owned(&["bob"]),
        HandIn::default(),
    ];
    assert_eq!(ranked(&Comparison::new(class, Vec::new(), None)), [(2, 0), (3, 0), (3, 1)]);
}

#[test]
fn only_rare_wrong_outputs_are_shared() {
    let class = (0..6).map(|student| {
        let rare = ["41 x\n", "41  x"].get(student).unwrap_or(&"0");
        let outputs = [("usual", "7"), ("rare", rare), ("blank", " \n"), (["a", "b"][student % 2], "5")];
        let wrong_outputs =
            outputs.iter().filter_map(|(test, output)| WrongOutput::new(test, output)).collect();
        HandIn { wrong_outputs, ..of(&[student.max(1) as u64]) }
    });
    let comparison = Comparison::new(class.collect(), Vec::new(), None);
    let shared = comparison.shared_wrong_outputs(&comparison.pairs[0]);
    let shared =
        Vec::from_iter(shared.iter().map(|one| (&*one.output.test, &*one.output.start, one.hand_ins)));
    assert_eq!(shared, [("rare", "41 x", 2)]);
}

#[test]
fn starter_code_counts_for_nothing_however_the_students_use_it() {
    let lines = (2..12).map(|number| format!("v{number} = solve(input(), {number}) * {number}\n"));
    let starter: String = lines.collect();
    let own = [
        "print(v2, v3, v4, v5, v6, v6)\ndef solve(a, b): return a",
        "def solve(*all): yield all\nsave(v2 + v3 - v4, [v5])",
    ];
    for path in ["a.py", "a.rb"] {
        let class = own.map(|own| hand_in(path, &format!("{}{own}\n", starter.replace(" * ", "*"))));
        let comparison = Comparison::new(class.into(), vec![file(path, &starter)], None);
        assert!(comparison.pairs[0].similarity < 0.15, "{path}: {:?}", comparison.pairs[0]);
        assert!(comparison.matches(&comparison.pairs[0]).is_empty(), "{path}");
    }
}

#[test]
fn hand_ins_without_features_have_the_similarity_zero() {
    assert_eq!(compare("a.c", &["", "// Nothing."]).pairs[0].percentage(), "0%");
}
