//! A property test: for the same hand-ins and rules, the service and `judge grade` give the same marks.

use super::*;

const ROUNDS: usize = 16;
/// This is 2020-03-02 23:59:59 in Oslo, in seconds since 1970.
const DEADLINE: i64 = 1_583_189_999;
const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// Times lie at these distances from the deadline or a second beside them, where a rule could be read in two ways.
const EDGES: [i64; 9] = [-DAY, 0, 900, HOUR, 2 * HOUR, DAY, DAY + 900, 3 * DAY, 8 * DAY];
const PROBLEMS: [&str; 2] = ["twice", "again"];
/// Each student's programs for the two problems. The last student skips the second.
const CLASS: [(&str, &[&str]); 4] =
    [("bo", &[RIGHT, RIGHT]), ("cy", &[TELLTALE, RIGHT]), ("di", &["exit 1", TELLTALE]), ("ed", &[RIGHT])];

/// The rules of one round, in the forms that both sides take.
struct Round {
    settings: String,
    flags: String,
    set: String,
}

fn pick<T: Copy>(random: &mut fastrand::Rng, all: &[T]) -> T {
    all[random.usize(..all.len())]
}

fn draw_rules(random: &mut fastrand::Rng) -> Round {
    let percent = pick(random, &[0.0, 2.5, 10.0, 33.0, 100.0]);
    let period = pick(random, &["", "hour", "day", "week"]);
    let cap = pick(random, &[100, 50, 12]);
    let grace = pick(random, &[0, 15, 60]);
    let [first, second] = [(); 2].map(|()| pick(random, &[1.0, 7.5, 10.0, 100.0]));
    let rate = if period.is_empty() { format!("{percent}%") } else { format!("{percent}%/{period}") };
    Round {
        settings: format!(
            "title=Lab&problem-0=twice&weight-0={first}&problem-1=again&weight-1={second}&{PAST}&late=on\
             &penalty={percent}&period={period}&cap={cap}&grace={grace}&counted=latest"
        ),
        flags: format!("--late-penalty {rate} --late-cap {cap}% --grace {grace}m"),
        set: format!(
            "problems = [{{ problem = 'twice', weight = {first} }}, {{ problem = 'again', weight = {second} }}]"
        ),
    }
}

/// Draws one student's changes by hand, makes them on the service, and gives their row for `--adjust`.
fn draw_adjustment(random: &mut fastrand::Rng, teacher: &Person, student: &Person, name: &str) -> String {
    let add = pick(random, &["", "", "1.5", "-3", "-500"]);
    let set = pick(random, &["", "", "", "4.25"]);
    let due = pick(random, &["", "", "2020-03-03", "2020-03-05"]);
    for (value, fields) in [
        (add, format!("action=add&comment=Style&points={add}")),
        (set, format!("action=set&set-reason=Oral&mark={set}")),
        (due, format!("action=extension&due-date={due}&due-time=23:59")),
    ] {
        if !value.is_empty() {
            teacher.decide(student, "", &fields).with(303, &[]);
        }
    }
    let due = if due.is_empty() { String::new() } else { format!("{due} 23:59 +01:00") };
    format!("{name},{add},{set},{due}\n")
}

/// Writes a time in March 2020, in UTC.
fn written(seconds: i64) -> String {
    let since_february = seconds - (DEADLINE + 1 + HOUR - 3 * DAY);
    let [day, hour, minute, second] =
        [since_february / DAY, since_february % DAY / HOUR, seconds % HOUR / 60, seconds % 60];
    format!("2020-03-{day:02} {hour:02}:{minute:02}:{second:02} Z")
}

#[test]
fn the_service_and_judge_grade_give_the_same_marks() {
    let site = Site::sqlite();
    site.desk.lay("again", &TWICE.replace("points = 10", "points = 3"));
    let _server = site.serve("again");
    let ada = Person::new(&site, "ada", "teacher");
    let students = CLASS.map(|(name, _)| Person::new(&site, name, "student"));
    ada.does("/courses", "title=Algorithms&zone=Europe/Oslo");
    ada.does("/courses/1/people", "action=add&role=student&roster=bo%0Acy%0Adi%0Aed");
    ada.does("/courses/1/new-assignment", &format!("{LAB}&problem-1=again&weight-1=1"));
    for (number, (student, (_, programs))) in students.iter().zip(CLASS).enumerate() {
        for (problem, program) in PROBLEMS.iter().zip(programs) {
            // A download has only the latest hand-in, so the service must pass over an earlier and better one.
            for source in [RIGHT, program] {
                student
                    .api
                    .post(
                        "submissions",
                        &json!({ "problem": problem, "files": [{ "name": "a.sh", "content": source }] }),
                    )
                    .id();
            }
            site.desk.write(&format!("in/submission_{number}/{problem}.sh"), program);
        }
    }

    let mut random = fastrand::Rng::with_seed(19);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..ROUNDS {
        let Round { settings, flags, set } = draw_rules(&mut random);
        ada.sets(1, &settings);
        site.sql("DELETE FROM decisions");
        let mut metadata = String::new();
        let mut adjustments = "id,add,set,due\n".to_owned();
        for (number, (student, (name, _))) in students.iter().zip(CLASS).enumerate() {
            let time = DEADLINE + pick(&mut random, &EDGES) + random.i64(-1..=1);
            site.sql(&format!(
                "UPDATE submissions SET created = {} WHERE account = {}",
                1000 * time + random.i64(0..1000),
                student.id
            ));
            metadata += &format!(
                "submission_{number}:\n  :submitters:\n  - :sid: {name}\n  :created_at: {}\n",
                written(time)
            );
            adjustments += &draw_adjustment(&mut random, &ada, student, name);
        }
        site.outdate_marks();
        site.desk
            .write("in/submission_metadata.yml", &metadata)
            .write("adjust.csv", &adjustments)
            .write("lab.toml", set);
        let line =
            format!("grade lab.toml in --out out --adjust adjust.csv --due 2020-03-02T23:59+01:00 {flags}");
        site.run(&Vec::from_iter(line.split(' '))).prints(0, &[]);
        let mut sheet = csv::Reader::from_path(site.desk.path("out/grades.csv")).unwrap();
        let score = sheet.headers().unwrap().iter().position(|heading| heading == "score").unwrap();
        let graded = Vec::from_iter(sheet.records().map(|row| row.unwrap()[score].to_owned()));
        assert_eq!(ada.totals(), graded, "{settings}\n{metadata}{adjustments}");
        seen.extend(graded);
    }
    assert!(seen.len() > ROUNDS, "the rounds hardly differ: {seen:?}");
}
