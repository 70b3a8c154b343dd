//! The setter's walk-through, done as it is written.

use super::*;

/// A block that names a file after its language is that file. In a `console` block, each line that starts with
/// `$` is run, and must print the words of the lines below it in their order, with `…` for anything.
#[test]
fn the_walk_through_works() {
    let desk = Desk::with_system_python();
    let page = std::fs::read_to_string(checkout().join("docs/guides/setter.md")).unwrap();
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(' ') {
            desk.write(file, body);
            continue;
        }
        assert_eq!(heading, "console");
        for step in format!("\n{body}").split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!("judge() {{ \"$0\" \"$@\"; }}; {command} 2>&1");
            let reply = desk.reply(desk.wrapped(&["sh", "-c", &script], &desk.command(&[])), "");
            let mut printed = reply.stdout.split_whitespace();
            for word in expected.split_whitespace().filter(|&word| word != "…") {
                assert!(
                    printed.any(|own| own == word),
                    "{command}: no {word:?} in its place in:\n{}",
                    reply.stdout
                );
            }
            assert!(reply.status == 0 || (reply.status == 1 && !expected.is_empty()), "{command}: {reply:?}");
            commands += 1;
        }
    }
    assert!(commands >= 10);
}
