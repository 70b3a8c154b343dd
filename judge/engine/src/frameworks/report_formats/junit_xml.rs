//! JUnit XML, which has no standard. This reads what Ant, Maven, pytest, Jest, bats and others have in common.

use std::time::Duration;

use roxmltree::{Document, Node, ParsingOptions};

use super::{Report, ReportedTest, Status, without_colours};

const MOST_NODES: u32 = 500_000;
/// The parser compares each attribute of an element with all the others, and likewise the namespaces.
const MOST_ATTRIBUTES: usize = 200;

pub(super) fn parse(text: &str) -> Result<Report, String> {
    // Some runners copy a test's control characters into the report, although XML forbids them.
    let is_forbidden =
        |character: char| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f');
    let text = without_colours(text).replace(is_forbidden, "\u{fffd}");
    let has_too_many = |tag| count_attributes(tag) > MOST_ATTRIBUTES;
    if text.split('<').any(has_too_many) || text.matches("xmlns:").count() > MOST_ATTRIBUTES {
        return Err(format!("it is past the limit of {MOST_ATTRIBUTES} namespaces, or attributes in a tag"));
    }
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| format!("it is not well-formed XML: {error}"))?;
    let root = document.root_element();
    if !root.has_tag_name("testsuites") && !root.has_tag_name("testsuite") {
        return Err("its root is neither <testsuites> nor <testsuite>".to_owned());
    }
    let cases = root.descendants().filter(|node| node.has_tag_name("testcase"));
    Ok(Report { tests: cases.map(test).collect(), flaw: None })
}

/// Counts the quoted values in the text that follows a `<`, up to the end of the tag.
fn count_attributes(mut tag: &str) -> usize {
    let mut count = 0;
    while let Some(start) = tag.find(['"', '\'', '>']).filter(|&start| !tag[start..].starts_with('>'))
        && let Some((_, rest)) = tag[start + 1..].split_once(&tag[start..=start])
    {
        count += 1;
        tag = rest;
    }
    count
}

fn test(case: Node) -> ReportedTest {
    let child = |name: &str| case.children().find(|child| child.has_tag_name(name));
    let endings = [("failure", Status::Failed), ("error", Status::Error), ("skipped", Status::Skipped)];
    let ending = endings.into_iter().find_map(|(name, status)| Some((child(name)?, status)));
    // GoogleTest and CTest mark a disabled test with an attribute.
    let has_run = !matches!(case.attribute("status"), Some("notrun" | "disabled" | "skipped"));
    let otherwise = if has_run { Status::Passed } else { Status::Skipped };
    let seconds = case.attribute("time").and_then(|seconds| seconds.parse().ok()).unwrap_or_default();
    let streams = ["system-out", "system-err"].into_iter().filter_map(child);
    ReportedTest {
        name: name(case),
        status: ending.map_or(otherwise, |(_, status)| status),
        message: ending.and_then(|(node, _)| node.attribute("message")).unwrap_or_default().to_owned(),
        details: ending.and_then(|(node, _)| node.text()).unwrap_or_default().to_owned(),
        output: streams.filter_map(|stream| stream.text()).collect(),
        time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        ..ReportedTest::default()
    }
}

/// The name is `CLASSNAME.NAME`, unless the name already starts with that of the class, as it does with Jest.
fn name(case: Node) -> String {
    let [class, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default().trim());
    if name.starts_with(class) { name.to_owned() } else { format!("{class}.{name}") }
}

#[cfg(test)]
mod tests {
    use super::super::tests::statuses;
    use super::*;

    #[test]
    fn cases_are_read_from_suites_at_any_depth() {
        let report = parse(
            "<?xml version='1.0' encoding='utf-8'?>
            <testsuites>
              <testsuite name='outer'>
                <testsuite><testcase classname='a.B' name='adds' time='0.25'/></testsuite>
                <testcase classname='a.B' name='divides' time='-1'>
                  <failure message='1 &lt; 2'>at &#27;[31mline\x1b[0m 3\x07<![CDATA[ <here>]]></failure>
                  <system-out>said </system-out><system-err>this</system-err>
                </testcase>
                <testcase classname='Leap in 2000' name='Leap in 2000'><error/></testcase>
              </testsuite>
              <testcase name='later'><skipped/></testcase>
              <testcase name='DISABLED_slow' status='notrun'/>
            </testsuites>",
        )
        .unwrap();
        let expected = [
            ("a.B.adds", Status::Passed),
            ("a.B.divides", Status::Failed),
            ("Leap in 2000", Status::Error),
            ("later", Status::Skipped),
            ("DISABLED_slow", Status::Skipped),
        ];
        assert_eq!(statuses(&report), expected);
        assert_eq!(report.tests[0].time, Duration::from_millis(250));
        let ReportedTest { message, details, output, .. } = &report.tests[1];
        assert_eq!([message, details, output], ["1 < 2", "at line 3\u{fffd} <here>", "said this"]);
    }

    #[test]
    fn other_documents_are_refused() {
        assert!(parse("<html/>").unwrap_err().contains("its root"));
        assert!(
            parse("<!DOCTYPE a [<!ENTITY b 'c'>]><testsuite>&b;</testsuite>").unwrap_err().contains("DTD")
        );
    }

    #[test]
    fn neither_depth_nor_attributes_exhaust_the_judge() {
        let nested = format!("{}{}", "<testsuite>".repeat(100_000), "</testsuite>".repeat(100_000));
        assert_eq!(parse(&nested), Ok(Report::default()));
        let attributes: String = (0..60_000).map(|number| format!(" a{number}='>'")).collect();
        assert!(parse(&format!("<testsuite{attributes}/>")).unwrap_err().contains("limit of 200"));
        assert_eq!(parse(&format!("<testsuite a='b'>{attributes}</testsuite>")), Ok(Report::default()));
    }
}
