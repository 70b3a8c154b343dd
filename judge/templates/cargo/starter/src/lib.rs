pub fn mean(numbers: &[f64]) -> f64 {
    todo!("the mean of {numbers:?}")
}

pub fn median(numbers: &[f64]) -> f64 {
    todo!("the median of {numbers:?}")
}
