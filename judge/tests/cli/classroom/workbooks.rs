//! Sheets, adjustments and rosters as `.xlsx` workbooks.

use super::late::{RULE, desk_with_times};
use super::*;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// A workbook with these rows in each of its worksheets. Its style 1 is that of a date, and 3 that of a percentage.
fn workbook(worksheets: &[&str], strings: &[&str]) -> Vec<u8> {
    let each = |text: &dyn Fn(usize) -> String| (1..=worksheets.len()).map(text).collect::<String>();
    let tabs = each(&|n| format!(r#"<sheet name="Tab {n}" sheetId="{n}" r:id="r{n}"/>"#));
    let targets = each(&|n| {
        format!(r#"<Relationship Id="r{n}" Type="{RELATION}/worksheet" Target="worksheets/s{n}.xml"/>"#)
    });
    let strings: String = strings.iter().map(|text| format!("<si><t>{text}</t></si>")).collect();
    let mut parts = Vec::from([
        ("_rels/.rels", format!(r#"<Relationships><Relationship Id="r" Type="{RELATION}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#)),
        ("xl/workbook.xml", format!(r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATION}"><sheets>{tabs}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{targets}</Relationships>")),
        ("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="2"/><xf numFmtId="9"/></cellXfs></styleSheet>"#.into()),
        ("xl/media/logo.png", "a picture".into()),
    ].map(|(name, text)| (name.to_owned(), text)));
    for (rows, number) in worksheets.iter().zip(1..) {
        let xml = format!(r#"<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>"#);
        parts.push((format!("xl/worksheets/s{number}.xml"), xml));
    }
    zipped(&parts)
}

fn text(place: &str, text: &str) -> String {
    format!(r#"<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#)
}

/// The row with this number, whose first cells have these texts, and which then has the cells in `rest`.
fn row(number: usize, texts: &[&str], rest: &str) -> String {
    let cells: String =
        texts.iter().zip('A'..).map(|(one, column)| text(&format!("{column}{number}"), one)).collect();
    format!(r#"<row r="{number}">{cells}{rest}</row>"#)
}

#[test]
fn the_filled_workbook_differs_only_in_its_grades_and_feedback() {
    let desk = desk_with_times();
    let sheet = |ann: &str, bob: &str, cy: &str| {
        let rows = [
            row(1, &["Lab 3; spring"], ""),
            row(3, &["ID", "Grade", "Max points", "Feedback"], ""),
            row(
                4,
                &[],
                &format!(
                    r#"<c r="A4" t="s"><v>0</v></c>{ann}<c r="C4"><v>5</v></c>{bob}{}"#,
                    text("F4", "a note")
                ),
            ),
            row(5, &["bob"], r#"<c r="B5"><f>B4</f><v>0</v></c><c r="C5"><v>5</v></c>"#),
            row(7, &["cy"], cy),
        ];
        workbook(&[&row(1, &["Notes"], ""), &rows.concat()], &["ann"])
    };
    let cy =
        |grade: &str, feedback: &str| format!(r#"{grade}<c r="C7"><v>5</v></c>{}"#, text("D7", feedback));
    desk.write("marks.xlsx", sheet("", "", &cy(r#"<c r="B7" s="2"/>"#, "Q&amp;A")));
    let dates = [
        row(1, &["id", "due", "add"], ""),
        row(2, &["cy"], r#"<c r="B2" s="1"><v>46084</v></c><c r="C2"><v>-1.1000000000000001</v></c>"#),
    ];
    desk.write("by-hand.xlsx", workbook(&[&dates.concat()], &[]));
    let reply =
        desk.judge(&format!("grade stairs in --out out --sheet marks.xlsx --adjust by-hand.xlsx {RULE}"));
    reply.prints(1, &["bob: the grade in row 5 is a formula, and stays as it is"]);
    assert_has(&desk.read("out/feedback/cy.html"), &["Your deadline was 2026-03-03 23:59"]);

    let passed = "Autograder: accepted, 2 of 2 tests passed.";
    let cy = cy(r#"<c r="B7" s="2"><v>4.45</v></c>"#, &format!("Q&amp;A {passed} Adjusted by hand."));
    desk.write("expected.xlsx", sheet(r#"<c r="B4"><v>5</v></c>"#, &text("D4", passed), &cy));
    let mut expected = unzipped(&desk.path("expected.xlsx"));
    let settings = expected.get_mut("xl/workbook.xml").unwrap();
    *settings = settings.replace("</sheets>", r#"</sheets><calcPr fullCalcOnLoad="1"/>"#);
    assert_eq!(unzipped(&desk.path("out/marks.xlsx")), expected);
}

#[test]
fn a_percentage_is_not_taken_for_a_fraction_of_a_point() {
    let desk = desk_with_times();
    let rows = [row(1, &["id", "add"], ""), row(2, &["cy"], r#"<c r="B2" s="3"><v>-0.07</v></c>"#)];
    desk.write("by-hand.xlsx", workbook(&[&rows.concat()], &[]));
    desk.judge("grade stairs in --out out --adjust by-hand.xlsx")
        .error(2, &["row 2", "\"-7%\" is not a number"]);
}

#[test]
fn a_roster_may_be_a_workbook() {
    let desk = Desk::new();
    let rows =
        [row(2, &["Name", "Student ID"], ""), row(3, &["Lee; Ann"], r#"<c r="B3"><v>202312000123</v></c>"#)];
    desk.write("class.xlsx", workbook(&["", &rows.concat()], &[]));
    desk.judge("token import class.xlsx").prints(0, &["202312000123", "Lee; Ann"]);
}

#[test]
fn a_workbook_past_a_limit_is_refused_at_once() {
    let desk = quick_desk();
    desk.write("in/ann.sh", FULL);
    let long = "x".repeat(30_000);
    let repeated = format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(600));
    let mut claims_more = workbook(&[""], &[]);
    let entry = claims_more.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    claims_more[entry + 27] = 0x10;
    let table = [
        (
            workbook(&[&row(1_048_576, &[], &text("XFD1048576", "x"))], &[]),
            "\"Tab 1\": it is past the limit of 100000 rows",
        ),
        (workbook(&[&repeated], &[&long]), "larger than the limit of 16 MiB"),
        (claims_more, "unpacks to more than the limit of 64 MiB"),
        (workbook(&[r#"<row><c t="s"><v>7</v></c></row>"#], &[]), "damaged workbook"),
        (workbook(&[""], &[]), "without any values"),
        (zipped(&[("content.xml", "")]), "no .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0".to_vec(), "an .xls workbook, or has a password"),
    ];
    for (bytes, words) in table {
        desk.write("marks.xlsx", bytes);
        desk.judge("grade stairs in --out out --sheet marks.xlsx").error(2, &["marks.xlsx: ", words]);
    }
}
