//! What students are told of a problem. It is read with the problem, so that both are of one revision.

use judge_engine::{Error, Excerpt, Station};
use serde_json::Value;

pub(crate) struct Brief {
    /// As `judge list` has it, without the server's folder.
    pub(crate) outline: Value,
    pub(crate) statement: String,
    pub(crate) has_pdf: bool,
    pub(crate) samples: Vec<(Excerpt, Option<Excerpt>)>,
}

impl Brief {
    pub(super) fn of(station: &Station) -> Result<Self, Error> {
        let problem = station.problem();
        let has_pdf = station.pdf()?.is_some();
        let mut outline = judge_report::json::outline_under(problem, station.limits())?;
        outline.as_object_mut().map(|keys| keys.shift_remove("folder"));
        let mut samples = station.samples()?;
        samples
            .retain(|(input, answer)| answer.iter().chain([input]).all(|text| text.left_out.as_u64() == 0));
        let statement = if has_pdf { format!("# {}\n", problem.title()) } else { problem.statement()? };
        Ok(Self { outline, statement, has_pdf, samples })
    }

    /// There is none where the tests' scores are summed.
    pub(crate) fn max_score(&self) -> Option<f64> {
        self.outline["max_score"].as_f64()
    }
}
