#[test]
fn mean_of_one() {
    assert_eq!(stats::mean(&[7.0]), 7.0);
}

#[test]
fn mean_with_fraction() {
    assert_eq!(stats::mean(&[1.0, 2.0]), 1.5);
}

#[test]
fn median_of_odd_count() {
    assert_eq!(stats::median(&[9.0, 1.0, 4.0]), 4.0);
}

#[test]
fn median_of_even_count() {
    assert_eq!(stats::median(&[9.0, 1.0, 4.0, 2.0]), 3.0);
}

#[test]
fn hidden_negative_numbers() {
    assert_eq!(stats::median(&[-1.0, -3.0, -2.0]), -2.0);
}
