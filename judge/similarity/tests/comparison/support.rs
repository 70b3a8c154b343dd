use judge_similarity::internal::{Comparison, File, HandIn};

pub(crate) fn file(path: &str, text: &str) -> File {
    File { path: path.to_owned(), text: text.to_owned() }
}

pub(crate) fn hand_in(path: &str, text: &str) -> HandIn {
    HandIn { files: vec![file(path, text)], ..HandIn::default() }
}

/// Compares a class in which each text is one hand-in.
pub(crate) fn compare(path: &str, texts: &[impl AsRef<str>]) -> Comparison {
    Comparison::new(texts.iter().map(|text| hand_in(path, text.as_ref())).collect(), Vec::new(), None)
}

pub(crate) fn similarity(path: &str, one: &str, other: &str) -> f64 {
    compare(path, &[one, other]).pairs[0].similarity
}

/// The pairs, most similar first.
pub(crate) fn ranked(comparison: &Comparison) -> Vec<(usize, usize)> {
    comparison.pairs.iter().map(|pair| (pair.a, pair.b)).collect()
}
