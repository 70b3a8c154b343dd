pub fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

pub fn median(numbers: &[f64]) -> f64 {
    let mut ordered = numbers.to_vec();
    ordered.sort_by(f64::total_cmp);
    mean(&ordered[(ordered.len() - 1) / 2..=ordered.len() / 2])
}
