//! A statement's page, its files and its keys in the API.

use super::browser::Browser;
use super::*;
use crate::statements::PACKAGE;

#[test]
fn a_statement_is_served_with_its_own_files_and_no_others() {
    let site = Site::sqlite();
    site.desk.lay("p", PACKAGE).write("p/statement/problem.de.tex", r"\def\a{\a}\a");
    site.desk.write("twice/statement.md", vec![b'a'; 5 << 20]);
    let _server = site.serve("p");
    let student = site.student("bo");
    let browser = Browser::sign_in(&site, &student);

    let page = [
        "<math",
        "src=\"./p/files/statement/drawing.svg\"",
        "Copy Input 2",
        "/problems/p?lang=sv",
        "try%20it.js",
    ];
    browser.get("/problems/p").with(200, &page);
    browser.get("/problems/p?lang=sv").with(200, &["<h1>Dubbla</h1>", "/problems/p/statement.pdf?lang=sv"]);
    browser.get("/problems/p?lang=xx").with(200, &["<h1>Double</h1>"]);
    browser.get("/problems/p/statement.pdf?lang=sv").with(200, &["%PDF in Swedish"]);
    browser.get("/problems/p/statement.pdf").with(404, &["is no PDF"]);

    let picture = browser.get("/problems/p/files/statement/drawing.svg");
    assert_eq!(picture.with(200, &["<svg/>"]).header("content-type"), "image/svg+xml");
    assert_has(picture.header("content-security-policy"), &["sandbox", "default-src 'none'"]);
    assert_has(picture.header("content-disposition"), &["attachment"]);
    for path in [
        "data/secret/1.png",
        "statement/unused.png",
        "statement/solution.en.tex",
        "attachments/%2e%2e/problem.yaml",
    ] {
        assert_no_secret(&browser.get(&format!("/problems/p/files/{path}")).with(404, &[]).text);
    }

    let problem = student.get("problems/p?lang=sv").ok();
    assert_eq!(problem["statement"], "Dubbla $n \\le 99$.\n");
    assert_eq!(problem["statement_pdf"], "/problems/p/files/statement/problem.sv.pdf");
    let address = problem["attachments"][0]["path"].as_str().unwrap();
    assert_eq!(
        student.get(address).with(200, &["alert(1)"]).header("content-type"),
        "application/octet-stream"
    );
    site.holder_of("").get(address).with(303, &[]);
    student.get("problems/p?lang=xx").with(404, &["there is one in en, de, sv"]);

    // A file that has become a link since the problem was opened is checked again.
    let attachment = site.desk.path("p/attachments/tools/try it.js");
    std::fs::remove_file(&attachment).unwrap();
    std::os::unix::fs::symlink("../../data/secret/1.in", attachment).unwrap();
    assert_no_secret(&student.get(address).with(404, &[]).text);

    // A statement that cannot be shown stops nothing, and only the staff are told why.
    let teacher = Browser::sign_in(&site, &site.teacher());
    teacher.get("/problems/p?lang=de").with(200, &["expand past the limit"]);
    teacher.get("/problems/twice").with(200, &["statement.md: is larger than the limit of 4 MiB"]);
    assert_lacks(
        &browser.get("/problems/twice").with(200, &["The statement cannot be shown"]).text,
        &["4 MiB</li>"],
    );
    student.judged(RIGHT, "AC");
}
