//! What a program prints, and how it ends.

use super::*;

in_both_tiers! {
    fn endless_output_is_ole_and_the_next_test_is_judged(desk) {
        desk.write_boards(6..=9).write_c(
            "int width = board_width(); if (width > 6) signal(SIGXFSZ, SIG_IGN);
             for (int i = 0; width < 9 && i < 200; i++) write(1 + width % 2, megabyte, MIB)",
        );
        let result = desk.run_once("a.c", "-j 1").verdict("PA");
        assert_eq!(column(&result["tests"], "verdict"), serde_json::json!(["OLE", "OLE", "OLE", "OLE", "AC"]));
        assert_has(&result["tests"][0].to_string(), &["64 MiB"]);
        assert!(result.to_string().len() < 40_000);
    }

    fn crashes_and_exit_statuses_are_put_in_words(desk) {
        desk.run_c("puts(\"R\"); return 3", "", "RE", "status 3: an uncaught error, or `main` does not `return 0`");
        desk.run_c("*(volatile int *)8 = 1", "", "RE", "segmentation fault");
        assert_eq!(desk.run_c("fputs(\"oh no\", stderr); abort()", "", "RE", "SIGABRT")["stderr"], "oh no");
        desk.write("a.py", "raise ValueError('mine')").expect("a.py", "", "RE", "status 1");
    }

    fn a_large_input_need_not_be_read(desk) {
        let wall = "#".repeat(1000) + "\n";
        desk.write("one/a.in", format!("{wall}#@$.{}{}", &wall[4..], wall.repeat(998))).write("one/a.ans", "R");
        desk.accepts_c("close(0)", "");
    }

    fn the_standard_streams_can_be_opened_by_name(desk) {
        let copy = "const fs = require('fs'); fs.writeFileSync('/dev/stderr', 'note');
                    if (fs.readFileSync('/dev/stdin', 'utf8').includes('@$.')) fs.writeFileSync('/dev/stdout', 'R')";
        desk.write("a.js", copy).expect("a.js", "", "AC", "");
    }

    fn a_stream_that_is_opened_by_name_keeps_what_it_holds(desk) {
        let script = "echo one >&2; echo two > /dev/stderr; echo three >&2; echo R; : > /dev/stdout
                      { echo lost; echo kept > /dev/stdout; } > file; cat file > /dev/stderr";
        desk.write("a.sh", script).expect("a.sh", "", "AC", "");
        let failed = desk.write("a.sh", format!("{script}; exit 1")).expect("a.sh", "", "RE", "");
        assert_eq!(failed["stderr"], "one\ntwo\nthree\nkept\n");
    }

    fn line_ends_and_trailing_blanks_do_not_matter(desk) {
        desk.write("cubes/a.in", CUBE).write_c(&format!("fputs({:?}, stdout); return 0", CUBE_LIST.replace('\n', " \t\r\n")));
        desk.judge(&format!("run cube a.c --data cubes --json --isolation {}", desk.tier())).verdict("AC");
    }

    fn whatever_it_prints_is_shown_as_text(desk) {
        desk.run_c("fwrite(\"\\0\\377\\1\", 1, 3, stdout)", "", "WA", "the byte 0x00");
        desk.write_c(r#"fputs("\33]0;title\a\33[2J<b>=1+1</b>", stderr); puts("\33[2J")"#);
        let mut command = desk.command(&["run", "sokoban", "a.c", "--data", "one", "--isolation", desk.tier()]);
        command.env("CLICOLOR_FORCE", "1");
        let report = desk.reply(command, "").stdout;
        assert!(report.contains("<b>=1+1</b>") && report.contains("\x1b[1m"), "{report}");
        assert!(!report.contains("\x1b[2J") && !report.contains("\x1b]") && !report.contains('\x07'), "{report:?}");
    }

    fn a_run_that_cannot_start_is_the_judges_error(desk) {
        desk.write("config.toml", "[languages.c]\nrun = ['{out}/misspelt']").run_c("", "", "JE", "cannot start");
    }
}
