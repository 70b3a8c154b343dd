//! The document of `judge export`.

use judge_engine::internal::{Export, Loss};

use super::document::print;

crate::documents! {
    struct ExportDocument from (export: &Export) {
        problem: String = export.problem.clone(),
        out: String = export.out.clone(),
        package_format: String = export.version.to_string(),
        scoring: bool = export.is_scoring,
        tests: usize = export.tests,
        examples: usize = export.examples,
        losses: Vec<LossDocument> = export.losses.iter().map(LossDocument::new).collect(),
        warnings: Vec<String> = export.warnings.clone(),
    }

    struct LossDocument from (loss: &Loss) {
        part: String = loss.part.to_owned(),
        message: String = loss.message.clone(),
    }
}

/// The document of `judge export`.
#[doc(hidden)]
pub fn export(export: &Export) -> String {
    print(ExportDocument::new(export))
}
