//! The fields of a form that adds people from a list or from a course's export.

use maud::{Markup, html};

use super::form::Form;
use super::frame::text_area;

/// The `controls` choose the role, and send the form.
pub(super) fn roster_fields(form: &Form, controls: Markup) -> Markup {
    html! {
        label for="roster" { "Add people: a login on each line, and after a comma perhaps a name" }
        (text_area("roster", 4, &form.text("roster")))
        div.fields {
            div { label for="file" { "or choose the course's export (CSV or .xlsx)" } input #file name="roster" type="file"; }
            (controls)
        }
    }
}
