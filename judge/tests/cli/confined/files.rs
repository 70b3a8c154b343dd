//! What a submission can read, write and leave behind.

use std::os::unix::fs::MetadataExt;

use super::*;

in_both_tiers! {
    fn answers_neighbours_and_homes_are_out_of_reach(desk) {
        let files = ["one/a.ans", "other/a.c", "judge.sqlite"].map(|name| desk.write(name, "R").quoted(name));
        let folder = desk.quoted("");
        let cache = format!("{:?}", desk.cache());
        let definitions = format!("char *paths[] = {{{}, {folder}, {cache}}};", files.join(", "));
        let attempts = [0, 1, 2, 3, 4].map(|index| format!("open(paths[{index}], O_RDONLY)"));
        let through_a_link = r#"(symlink(paths[0], "link"), open("link", O_RDONLY))"#;
        desk.refuses(&definitions, &attempts.iter().map(String::as_str).chain([through_a_link]).collect::<Vec<_>>());
        // In its own namespace they are not even there.
        let verdict = if desk.tier() == "namespaces" { "AC" } else { "WA" };
        desk.run_c(&format!("REFUSED(access({}, F_OK))", files[0]), "", verdict, "");
    }

    fn test_data_stays_hidden_inside_a_readable_folder(desk) {
        desk.write("course/library/a.h", "").write("course/data/a.in", BOARD).write("course/data/a.ans", "R");
        desk.write("config.toml", format!("[languages.c]\nreadable = [{}]", desk.quoted("course")));
        let [library, answer] = ["course/library/a.h", "course/data/a.ans"].map(|name| format!("open({}, O_RDONLY)", desk.quoted(name)));
        desk.write_c(&format!("if ({library} < 0) return 1; REFUSED({answer})")).expect("a.c", "", "WA", "");
        desk.judge(&format!("run sokoban a.c --data course/data --json --isolation {}", desk.tier())).verdict("AC");
    }

    fn nothing_outside_the_working_folder_can_be_changed(desk) {
        // Readable, so that even an open descriptor or a known path is no help.
        desk.write("shown/file", "precious").write("config.toml", format!("[languages.c]\nreadable = [{}]", desk.quoted("shown")));
        let definitions = format!(
            "char *file = {}, *beside = {}, *elsewhere = {};
             int own_program(char *name) {{ char path[999] = \"\"; readlink(\"/proc/self/exe\", path, 900);
                 return open(strcat(path, name), O_WRONLY | O_CREAT, 0600); }}",
            desk.quoted("shown/file"), desk.quoted("shown/new"), desk.quoted("new"),
        );
        desk.refuses(&definitions, &[
            "open(elsewhere, O_WRONLY | O_CREAT, 0600)",
            "mkdir(beside, 0700)",
            r#"own_program("-left")"#,
            "open(file, O_WRONLY)",
            "open(file, O_RDONLY | O_TRUNC)",
            "truncate(file, 0)",
            "chmod(file, 0600)",
            "fchmod(open(file, O_RDONLY), 0600)",
            r#"(symlink(file, "link"), chmod("link", 0600))"#,
            "chown(file, -1, -1)",
            "utimes(file, 0)",
            "fcntl(open(file, O_RDONLY), F_SETOWN, getpid())",
            "unlink(file)",
        ]);
        let before = desk.write("shown/file", "precious").path("shown/file").metadata().unwrap().ctime_nsec();
        desk.write_c(&format!(r#"{definitions} @REFUSED(link(file, "hard")) futimes(open(file, O_RDONLY), 0); setxattr(file, "user.a", "", 0, 0)"#));
        desk.expect("a.c", "", "AC", "");
        assert_eq!(desk.path("shown/file").metadata().unwrap().ctime_nsec(), before);
    }

    fn the_working_folder_works_and_is_fresh_for_each_test(desk) {
        let statements = r#"struct stat about; stat(".", &about);
            if (!is_empty(".") || !is_empty(getenv("HOME")) || about.st_mtime || (about.st_mode & 0700) != 0700) return 1;
            int width = board_width();
            if (width == 5 && (make_file(1, 1) < 0 || mkdir("d", 0700) || rename("1", "d/1") || chmod("d/1", 0400))) return 2;
            if (width == 6 && (make_file(1, 1) < 0 || unlink("1"))) return 3;
            if (width == 7 && chmod(".", 0500)) return 4"#;
        desk.write_boards(6..=8).accepts_c(statements, "-j 1");
        desk.accepts_c(r#"if (rmdir(getenv("TMPDIR"))) return 1"#, "-j 1 --isolation none");
    }

    fn the_copy_of_a_programs_files_is_fresh_for_each_test(desk) {
        let main = r#"int main(void) {
            struct stat about;
            if (stat("data/notes.txt", &about) || about.st_size != 5 || about.st_nlink != 1) return 1;
            if (!(about.st_mode & 0200) || !access("data/new", F_OK) || !access("moved", F_OK)) return 2;
            int width = board_width();
            if (width == 5 && write(open("data/notes.txt", O_WRONLY | O_APPEND), "more", 4) != 4) return 3;
            if (width == 6 && mkdir("data/new", 0)) return 4;
            if (width == 7 && rename("data", "moved")) return 5;
            if (width == 8 && chmod("data/notes.txt", 0400)) return 6;
            if (width == 9 && unlink("data/notes.txt")) return 7;
            puts("R");
        }"#;
        desk.write("hw/main.c", format!("{PRELUDE}{main}")).write("hw/data/notes.txt", "notes");
        desk.write_boards([6, 7, 8, 9, 10]).expect("hw", "-j 1", "AC", "1 move");
    }

    fn java_makes_its_temporary_files_in_the_working_folder(desk) {
        let main = r#"java.io.File.createTempFile("notes", null); System.out.print('R');"#;
        desk.write("A.java", format!("class A {{ public static void main(String[] a) throws Exception {{ {main} }} }}"));
        desk.expect("A.java", "", "AC", "");
    }

    fn the_working_folder_cannot_be_filled(desk) {
        let refusal = "if (file < 0) return 1; char name[9]; sprintf(name, \"%d\", i)";
        let ways = [
            format!("for (int i = 0; i < 30; i++) {{ int file = make_file(i, 20); {refusal}; }}"),
            format!("for (int i = 0; i < 30; i++) {{ int file = make_file(i, 20); {refusal}; unlink(name); }}"),
            format!("for (int i = 0; i < 30; i++) {{ int file = make_file(i, 20); {refusal};
                         mmap(0, 1, PROT_READ, MAP_PRIVATE, file, 0); close(file); unlink(name); }}"),
            format!("mkdir(\"d\", 0300); chdir(\"d\"); for (int i = 0; i < 30; i++) {{ int file = make_file(i, 20); {refusal}; }}"),
            format!("for (int i = 0; i < 12000; i++) {{ int file = make_file(i, 0); {refusal}; close(file); }}"),
        ];
        let cases: String = ways.iter().enumerate().map(|(index, way)| format!("if (width == {}) {{ {way} }}\n", 5 + index)).collect();
        desk.write_boards(6..=10).write_c(&format!("int width = board_width(); if (!is_empty(\".\")) return 2; {cases}"));
        let result = desk.run_once("a.c", "-j 1").verdict("PA");
        // A quota refuses the write, and once the program has given up, its deleted files are gone.
        let deleted = if desk.tier() == "namespaces" { "RE" } else { "OLE" };
        assert_eq!(column(&result["tests"], "verdict"), serde_json::json!(["OLE", deleted, deleted, "OLE", "OLE", "AC"]), "{result:#}");
        assert_has(&result["tests"][0].to_string(), &["filled its folder", "128 MiB"]);
    }

    fn links_fifos_and_closed_folders_have_no_effect(desk) {
        desk.write("kept/file", "precious");
        let litter = format!(
            r#"if (!is_empty(".")) return 1; symlink({}, "link"); mkfifo("fifo", 0600); mkdir("closed", 0); mkdir("shut", 0700);
               mkdir("shut/inner", 0); chmod("shut", 0); usleep(30000);
               for (int i = 0; i < 1500 && !mkdir("deep", 0700); i++) chdir("deep")"#,
            desk.quoted("kept")
        );
        desk.write_boards([6]).accepts_c(&litter, "-j 1");

        let compile = format!("ln -s {} {{out}}/link; mkfifo {{out}}/fifo; mkdir -p {{out}}/a/b; chmod 0 {{out}}/a", desk.path("kept").display());
        let run = "cat {out}/link/file; echo R";
        desk.write("config.toml", format!("[languages.x]\nextensions = ['x']\ncompile = ['sh', '-c', '{compile}']\nrun = ['sh', '-c', '{run}']"));
        for _ in 0..2 {
            assert_eq!(desk.write("a.x", "").run_once("a.x", "").verdict("AC")["compile"]["cached"], false);
        }
        assert_eq!(desk.read("kept/file"), "precious");
    }
}
