//! Hidden tests that are drawn from a secret seed.

use super::*;

const SECRET: &str = "correct-horse-battery";

/// The input of the problem `echo` is the seed, and so is the answer.
fn desk_with_generator() -> Desk {
    let desk = quick_desk();
    desk.lay(
        "echo",
        "== problem.toml
         title = 'Echo'
         generator.program = 'generator.sh'
         reference.program = 'reference.sh'
         groups = [{ name = 'samples', tests = [{ seeds = '1-1' }] }, { name = 'main', tests = [{ seeds = '2-4' }] }]
         == generator.sh: echo $1
         == reference.sh: cat",
    );
    desk.judge("gen echo").prints(0, &[]);
    desk.write("in/ann/main.sh", "cat").write("in/bob/main.sh", "read n; [ $n -lt 5 ] && echo $n; env >&2");
    desk
}

fn inputs(desk: &Desk, folder: &str) -> Vec<String> {
    let files =
        snapshot(desk, folder).into_iter().filter(|(path, _)| path.extension() == Some("in".as_ref()));
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn a_secret_replaces_the_hidden_tests_once_and_is_written_nowhere() {
    let desk = desk_with_generator();
    let grade = format!("grade echo in --out out --secret-seed {SECRET}");
    // Bob's program prints its environment.
    let mut by_variable = desk.command(&["grade", "echo", "in", "--out", "out"]);
    by_variable.env("JUDGE_SECRET_SEED", SECRET);
    desk.reply(by_variable, "").prints(0, &["2 judged (8 tests run)"]);
    assert_eq!(scores(&desk), "ann=4 bob=1");
    assert_has(&desk.read("out/feedback/bob.html"), &["secret-01", "secret-03"]);

    // These seeds must be the same in every release. They fit into 31 bits, and keep the remainders of 2, 3 and 4.
    let seeds = inputs(&desk, "out/.judge/secret-tests");
    assert_eq!(seeds, ["787701602\n", "735378843\n", "449777164\n"]);
    for (path, bytes) in snapshot(&desk, "out") {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains(SECRET), "{path:?}");
        let has_seed = seeds.iter().any(|seed| text.contains(seed.trim()));
        assert!(!has_seed || path.starts_with(desk.path("out/.judge")), "{path:?}");
    }

    let list = desk.path("out/.judge/secret-tests/echo/seeds.txt");
    let drawn_at = || list.metadata().unwrap().modified().unwrap();
    let first = drawn_at();
    desk.judge(&grade).prints(0, &["0 judged", "2 unchanged"]);
    assert_eq!(drawn_at(), first);

    desk.write("out/.judge/secret-tests/echo/main/secret-01.ans", "7\n");
    desk.judge(&grade).prints(0, &["2 unchanged"]);
    desk.judge(&format!("{grade}-staple")).prints(0, &["2 judged (6 tests run)"]);
    desk.judge("grade echo in --out out").error(2, &["out", "give --secret-seed again"]);
    desk.judge("grade echo in --out out --force").prints(0, &["PA 1 -> AC 4"]);
}

#[test]
fn what_a_secret_cannot_hide_is_named() {
    let desk = desk_with_generator();
    desk.judge("grade stairs in --out out --secret-seed x").error(2, &["no hidden test of stairs"]);
    desk.judge("grade echo in --out out --secret-seed=").error(2, &["it is empty"]);
    desk.write("set.toml", "problems = [{ problem = 'stairs' }, { problem = 'echo' }]");
    desk.write("both/ann/stairs.sh", FULL).write("both/ann/echo.sh", "read n; [ $n -lt 5 ] && echo $n");
    let reply = desk.judge("grade set.toml both --out out --secret-seed lab3");
    assert_has(&reply.stderr, &["can be guessed", "no hidden test of stairs is made from a seed"]);
    assert_eq!(scores(&desk), "ann=125");
}

#[test]
fn a_public_group_may_turn_secret_and_leaves_examples() {
    let desk = desk_with_generator();
    desk.edit("echo/problem.toml", "name = 'main',", "name = 'main', secret = true,");
    desk.judge("show echo").error(2, &["problem.toml", "`secret` is for a group"]);
    desk.edit("echo/problem.toml", "secret = true,", "secret = true, hidden = false,");
    desk.judge(&format!("grade echo in --out out --secret-seed {SECRET}")).prints(0, &[]);
    assert_eq!(scores(&desk), "ann=4 bob=1");
    let page = desk.read("out/feedback/bob.html");
    assert_has(&page, &["main-examples", "0002", "secret-01"]);
    assert!(inputs(&desk, "out/.judge/secret-tests").iter().all(|seed| !page.contains(seed.trim())));
}

#[test]
fn a_chosen_seed_may_have_other_arguments_when_it_is_drawn() {
    let desk = desk_with_generator();
    desk.write("echo/generator.sh", "echo $2");
    desk.edit("echo/problem.toml", "seeds = '2-4'", "seeds = '2-4', secret_args = ['hard']");
    desk.judge("gen echo").error(2, &["problem.toml", "`secret_args` goes with `name` and `seed`"]);
    desk.edit("echo/problem.toml", "seeds = '2-4'", "name = 'a', seed = 2, args = ['any']");
    desk.judge("gen echo").prints(0, &[]);
    assert_eq!(desk.read("echo/testdata/main/a.in"), "any\n");
    desk.judge(&format!("grade echo in --out out --secret-seed {SECRET}")).prints(0, &[]);
    assert_eq!(inputs(&desk, "out/.judge/secret-tests"), ["hard\n"]);
}

#[test]
fn the_secret_cubes_keep_their_depths() {
    let desk = Desk::with_shell();
    desk.write("in/ann/main.sh", "exit 1");
    desk.judge(&format!("grade cube in --out out --secret-seed {SECRET}")).prints(0, &[]);
    let shape = |folder: &str, name: &str| {
        let depth = desk.read(&format!("{folder}/{name}.ans")).lines().map(str::len).min();
        (desk.read(&format!("{folder}/{name}.in")).split(' ').next().map(str::to_owned), depth)
    };
    desk.copy("testdata/cube/general", "public");
    let drawn = "out/.judge/secret-tests/cube/general";
    for seed in 10..=48 {
        assert_eq!(shape(drawn, &format!("secret-{:02}", seed - 9)), shape("public", &format!("{seed:04}")));
    }
    assert_ne!(desk.read(&format!("{drawn}/secret-39.in")), desk.read("public/0048.in"));
}
