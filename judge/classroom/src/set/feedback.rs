//! What `feedback.zip` has for a student in a set: the page of the total, and that of each problem beside it.

use judge_engine::ProblemSet;
use judge_marks::internal::LateRule;
use judge_report::html::Placing;
use judge_report::internal::{MarkSteps, totals_page_with, totals_text};

use super::totals::{StudentMarks, folder_of};
use crate::feedback_zip::{Entries, OWN_PAGE, plain_name, read};
use crate::mark::Mark;
use crate::platform::upload::ReturnName;
use crate::steps;
use crate::store::{Store, text_file};

/// How the `total` was reached. Each problem's page has its own late penalty.
pub(super) fn steps_of(total: &Mark) -> MarkSteps {
    steps::of_mark(total, "Points from the problems", total.judged_score, &LateRule::default())
}

pub(super) fn entries(
    store: &Store,
    set: &ProblemSet,
    own: &StudentMarks,
    placing: &Placing,
    total: &Mark,
) -> Entries {
    let parts =
        set.members.iter().zip(&own.marks).filter_map(|(member, mark)| Some((member, mark.as_ref()?)));
    let parts = parts.filter(|(_, mark)| mark.left_out().is_none());
    let folder = match &total.return_name {
        ReturnName::Any => plain_name(total).trim_end_matches(".html"),
        ReturnName::Folder(folder) => folder,
        ReturnName::Unknown => return Err(ReturnName::UNKNOWN.to_owned()),
        ReturnName::TextFile(name) => {
            let mut text = totals_text(set, placing, &steps_of(total)).into_bytes();
            for (member, mark) in parts {
                text.extend(format!("\n\n==== {} ====\n", member.name).bytes());
                text.extend(read(store, &format!("{}/{}", folder_of(member), text_file(&mark.student.id)))?);
            }
            return Ok(vec![(name.clone(), text)]);
        }
    };
    let page_name = |problem: &str| format!("feedback-{problem}.html");
    let page = totals_page_with(set, placing, &steps_of(total), &|member, _| page_name(&member.name));
    let mut entries = vec![(format!("{folder}/{OWN_PAGE}"), page.into_bytes())];
    for (member, mark) in parts {
        let page = read(store, &format!("{}/{}", folder_of(member), mark.page))?;
        entries.push((format!("{folder}/{}", page_name(&member.name)), page));
    }
    Ok(entries)
}
