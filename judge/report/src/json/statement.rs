//! The keys that `judge show` and the service's API have for a statement.

use std::collections::BTreeMap;

use judge_engine::internal::{Attachment, PublicFile, RenderedStatement, Statement, Statements};
use judge_statement::Sample as Shown;
use schemars::JsonSchema;

/// It gives a file's path within the problem, or its address in the service.
type Locate<'a> = &'a dyn Fn(&PublicFile) -> String;

crate::documents! {
    #[derive(JsonSchema)]
    pub struct StatementDocument from (all: &Statements, own: &Statement, rendered: &RenderedStatement, locate: Locate) {
        /// It is Markdown, with formulas between dollar signs.
        statement: String = own.text.clone(),
        /// The tag of the statement's language, if the problem names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        statement_language: Option<String> = own.language.clone(),
        /// The tags of all the languages that the statement can be had in.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        statement_languages: Vec<String> = all.languages(),
        /// Where the statement is as a PDF, if the problem has one.
        #[serde(skip_serializing_if = "Option::is_none")]
        statement_pdf: Option<String> = own.pdf.as_ref().map(locate),
        /// Where each file is that the statement names, by that name.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        statement_files: BTreeMap<String, String> = rendered.files.iter().map(|(name, file)| (name.clone(), locate(file))).collect(),
        /// The small tests that go with the statement.
        samples: Vec<Sample> = all.samples.iter().filter_map(Sample::of).collect(),
        /// The samples that are dialogues. A submission reads the lines that start with `<`, and writes those with `>`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        sample_interactions: Vec<String> = all.samples.iter().filter_map(interaction).collect(),
        #[serde(skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<AttachmentDocument> = all.attachments.iter().map(|own| AttachmentDocument::new(own, locate)).collect(),
    }

    #[derive(JsonSchema)]
    pub struct Sample from (input: &str, answer: Option<&str>) {
        input: String = input.to_owned(),
        answer: Option<String> = answer.map(str::to_owned),
    }

    #[derive(JsonSchema)]
    #[schemars(rename = "Attachment")]
    pub struct AttachmentDocument from (attachment: &Attachment, locate: Locate) {
        name: String = attachment.name.clone(),
        bytes: u64 = attachment.file.size().as_u64(),
        path: String = locate(&attachment.file),
    }
}

impl Sample {
    fn of(sample: &Shown) -> Option<Self> {
        if let Shown::Files(input, answer) = sample {
            Some(Self::new(input, answer.as_deref()))
        } else {
            None
        }
    }
}

fn interaction(sample: &Shown) -> Option<String> {
    if let Shown::Interaction(lines) = sample { Some(lines.clone()) } else { None }
}
