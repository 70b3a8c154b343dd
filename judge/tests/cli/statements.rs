//! Statements in each format's layout, as `judge show` prints them.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::*;

/// A package with a statement in two languages, a picture and an attachment. Its hidden files have `414141` in them.
pub(crate) const PACKAGE: &str = r"
    == problem.yaml
    problem_format_version: 2025-09
    name: {en: Double, sv: Dubbla}
    constants: {most: 99}
    limits: {time_limit: 20}
    == statement/problem.en.tex
    \problemname{}
    Double $n \le \constant{most}$. \includegraphics{drawing.pdf}
    \nextsample
    \section*{Sample explanation} \input{why}
    == statement/why.tex: It is \emph{twice} that.
    == statement/problem.sv.md: Dubbla $ n \le {{most}} $.
    == statement/problem.sv.pdf: %PDF in Swedish
    == statement/drawing.svg: <svg/>
    == statement/unused.png: 414141
    == statement/solution.en.tex: 414141
    == attachments/tools/try it.js: alert(1)
    == data/sample/1.in: 4
    == data/sample/1.ans: 8
    == data/sample/2.in: 5
    == data/sample/2.in.statement: five
    == data/sample/2.ans: 10
    == data/sample/2.ans.statement: ten
    == data/secret/1.in: 4141411
    == data/secret/1.ans: 8282822
    == data/secret/1.png: 414141";

/// A desk with the problem `p`, which has these files besides one test.
fn with_files(files: &str) -> Desk {
    let desk = Desk::with_shell();
    desk.lay("p", "== sample1.in: 4\n== sample1.ans: 8").lay("p", files);
    desk
}

#[track_caller]
fn assert_warns(reply: &Reply, warning: &str, printed: &str) {
    assert_eq!(reply.status, 0);
    assert_has(&reply.stderr, &["warning: ", warning]);
    assert_has(&reply.stdout, &[printed]);
}

#[test]
fn a_package_has_its_languages_samples_and_attachments() {
    let desk = Desk::with_shell();
    let shown = desk.lay("p", PACKAGE).judge("show p");
    let start = "# Double\n\nDouble $n \\le 99$. ![](drawing.pdf)\n\n```input1\n4\n```\n\n```output1\n8\n```\n\n\
                 ## Sample explanation\n\nIt is *twice* that.\n\n## Samples\n\n```input2\nfive\n```\n\n```output2\nten\n```\n";
    assert_eq!(shown.stderr, "");
    shown.prints(0, &[start, "- p/attachments/tools/try it.js", "Svenska: `--statement-language sv`"]);
    desk.judge("show p --statement-language swedish")
        .prints(0, &["# Dubbla\n\nDubbla $n \\le 99$.", "p/statement/problem.sv.pdf"]);
    desk.judge("show p --statement-language de").error(2, &["no statement in `de`; there is one in en, sv"]);

    let document = desk.judge("show p --json").json();
    assert_eq!(document["statement_languages"], json!(["en", "sv"]));
    assert_eq!(document["statement_files"], json!({ "drawing.pdf": "statement/drawing.svg" }));
    assert_eq!(document["samples"][1], json!({ "input": "five\n", "answer": "ten\n" }));
    assert_eq!(
        document["attachments"],
        json!([{ "name": "tools/try it.js", "bytes": 9, "path": "attachments/tools/try it.js" }])
    );
    let page = [
        "<math",
        "<img src=\"data:image/svg+xml;base64,PHN2Zy8+Cg==\"",
        "data:application/octet-stream;base64,",
    ];
    desk.judge("show p --html").prints(0, &page);
}

#[test]
fn an_interactive_package_shows_only_its_dialogues() {
    let desk = Desk::with_shell();
    desk.lay("p", "== problem.yaml: validation: custom interactive\n== output_validators/v.sh: exit 42\n\
                   == data/sample/1.in: 414141\n== data/sample/1.ans: 414141\n== data/sample/2.interaction\n<1\n>2");
    let document = desk.judge("show p --json").json();
    assert_eq!(json!([document["samples"], document["sample_interactions"]]), json!([[], ["<1\n>2\n"]]));
    desk.judge("show p").prints(0, &["```interaction1\n<1\n>2\n```"]);
}

#[test]
fn polygons_sections_are_joined_without_the_tutorial() {
    let desk = with_files(
        r"
        == statement-sections/english/name.tex: Twice
        == statement-sections/english/legend.tex: Double it. \input{tutorial} % a comment
        == statement-sections/english/output.tex: \bf One number.
        == statement-sections/english/notes.tex: Easy.
        == statement-sections/english/tutorial.tex: 414141
        == statement-sections/english/example.01: 1
        == statement-sections/english/example.01.a: 2
        == statements/russian/problem.tex: \begin{problem}{Дважды}{}{}{}{} \InputFile <<Число>> \end{problem}
        == statements/.pdf/chinese/problem.pdf: %PDF",
    );
    let english = "# Twice\n\nDouble it.\n\n## Output\n\n**One number.**\n\n## Samples\n\n```input1\n1\n```\n\n\
                   ```output1\n2\n```\n\n## Notes\n\nEasy.\n\n## Other languages";
    assert_warns(&desk.judge("show p"), "`tutorial` is left out", english);
    desk.judge("show p --statement-language ru")
        .prints(0, &["# Дважды\n\n## Input\n\n«Число»", "```input1\n4\n"]);
    desk.judge("show p --statement-language zh")
        .prints(0, &["The statement is in p/statements/.pdf/chinese/problem.pdf."]);
}

#[test]
fn library_checkers_commands_are_obeyed_and_a_missing_answer_is_made() {
    let desk = Desk::with_shell();
    desk.lay(
        "p",
        "
        == problem.toml
        title = 'Twice'
        reference.program = 'solve.sh'
        groups = [{ name = 'sample' }]
        == solve.sh: read n; echo $((2 * n))
        == testdata/sample/1.in: 21
        == info.toml: params = { N = 500_000, M = 524288, K = 7 }
        == task.md
        ## @{keyword.constraints}
        @{lang.ja}
        二倍
        @{lang.en}
        Double
        @{lang.end}
        `$@{param.N}, @{param.M}, @{param.K}$`

        @{example.example_00}",
    );
    let text = "# Twice\n\n## Constraints\nDouble\n`$5 \\times 10^{5}, 2^{19}, 7$`\n\n```input1\n21\n```\n\n```output1\n42\n```\n";
    desk.judge("show p").prints(0, &[text]);
    desk.judge("show p --statement-language ja --html").prints(0, &["二倍", "<msup>"]);

    let shown = desk.write("p/solve.sh", "exit 1").judge("show p");
    assert_warns(&shown, "the samples cannot be made", "```input1\n21\n```");
}

#[test]
fn the_layouts_of_hydro_tps_and_cms_are_found() {
    let hydro = with_files(
        "== problem_zh.md: ![](file://a.png)\n== problem_en.md: Text\n== additional_file/a.png: x",
    );
    let document = hydro.judge("show p --json --statement-language zh").json();
    assert_eq!(document["statement_languages"], json!(["en", "zh"]));
    assert_eq!(document["statement_files"], json!({ "file://a.png": "additional_file/a.png" }));

    let tps = with_files(
        "== statement/index.md: # T\n== statement/p-fa.pdf: x\n== statement/figure.pdf: x\n== public/a.h: x",
    );
    let document = tps.judge("show p --json").json();
    assert_eq!(json!([document["statement"], document["statement_languages"]]), json!(["# T\n", ["fa"]]));
    assert_eq!(document.get("attachments"), None, "`public` counts only in a problem of TPS");

    let cms = with_files("== testo/testo.pdf: x\n== testo/english.pdf: x\n== testo/soluzione.pdf: x");
    assert_eq!(cms.judge("show p --json").json()["statement_pdf"], "testo/testo.pdf");
    assert_eq!(
        cms.judge("show p --json --statement-language en").json()["statement_pdf"],
        "testo/english.pdf"
    );
}

#[test]
fn a_statement_reads_no_other_file() {
    let desk = Desk::with_shell();
    desk.lay("p", PACKAGE).write("outside.tex", "414141");
    let outside = desk.path("outside.tex");
    let names = ["../data/secret/1.in", "../../outside", outside.to_str().unwrap(), "solution.en", "link"];
    let includes = names.map(|name| format!("\\input{{{name}}} \\verbatiminput{{{name}}}")).join(" ");
    desk.write(
        "p/statement/problem.en.tex",
        includes + "\\includegraphics{../data/secret/1.png}\\includegraphics{link}",
    );
    symlink("../data/secret/1.in", desk.path("p/statement/link.tex")).unwrap();
    symlink("../data/secret/1.png", desk.path("p/statement/link.png")).unwrap();
    symlink("../data/secret/1.ans", desk.path("p/attachments/answer")).unwrap();
    symlink("../data/secret", desk.path("p/attachments/folder")).unwrap();
    symlink("../data/sample/1.in", desk.path("p/attachments/sample")).unwrap();

    let shown = desk.judge("show p --html");
    assert_lacks(&shown.stdout, &["414141", "<img", ">answer<", ">folder"]);
    assert_has(&shown.stdout, &[">sample<"]);
    assert_has(&shown.stderr, &names);
    assert_has(
        &shown.stderr,
        &["attachments/answer: is not one of the statement's files", "the picture `link`"],
    );

    let plain = with_files("== other.txt: x");
    symlink(&outside, plain.path("p/statement.md")).unwrap();
    let shown = plain.judge("show p");
    assert_has(&shown.stderr, &["statement.md: is a link that leads out of the problem"]);
    assert_lacks(&shown.stdout, &["414141"]);
}

#[test]
fn any_text_is_read_and_shown_safely() {
    let desk = with_files("== other.txt: x");
    let shown = |bytes: &[u8]| desk.write("p/problem_statement/problem.tex", bytes).judge("show p");
    let clean = shown("é % a\n\n\\begin{verbatim}\nb\n\\end{verbatim}".as_bytes()).stdout;
    assert_eq!(
        shown("\u{feff}é % a\r\n\r\n\\begin{verbatim}\r\nb\r\n\\end{verbatim}".as_bytes()).stdout,
        clean
    );
    assert_eq!(shown(b"\xe9 % a\n\n\\begin{verbatim}\nb\n\\end{verbatim}").stdout, clean);
    shown(b"a\x1bb").prints(0, &["a\\x1bb"]);

    let warning = "problem.tex: it is shown as source: its macros expand past the limit of 200000";
    assert_warns(&shown(br"\def\a{\a}\a"), warning, "```latex\n\\def");
}
