//! One file of a submission, as the API carries it in both directions.

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_engine::HandIn;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct File {
    name: String,
    content: String,
    /// Without one, the content is the file's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

#[derive(Serialize, Deserialize)]
enum Encoding {
    #[serde(rename = "base64")]
    Base64,
    #[serde(rename = "utf-8", alias = "utf8")]
    Text,
}

impl File {
    pub(crate) fn all_of(hand_in: &HandIn) -> Vec<Self> {
        let text = |(name, text): &(String, String)| Self {
            name: name.clone(),
            content: text.clone(),
            encoding: None,
        };
        let binary = |(name, bytes): &(String, Vec<u8>)| Self {
            name: name.clone(),
            content: BASE64_STANDARD.encode(bytes),
            encoding: Some(Encoding::Base64),
        };
        hand_in.files.iter().map(text).chain(hand_in.binary_files.iter().map(binary)).collect()
    }

    pub(crate) fn add_to(self, hand_in: &mut HandIn) -> Result<(), String> {
        match self.encoding {
            None | Some(Encoding::Text) => hand_in.files.push((self.name, self.content)),
            Some(Encoding::Base64) => {
                let damaged = |error| format!("the content of {:.80} is not Base64: {error}", self.name);
                let bytes = BASE64_STANDARD.decode(&self.content).map_err(damaged)?;
                hand_in.binary_files.push((self.name, bytes));
            }
        }
        Ok(())
    }
}
