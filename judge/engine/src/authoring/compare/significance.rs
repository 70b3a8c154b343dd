//! Whether a lead could be chance: a paired permutation test, which assumes nothing of how scores are spread.

/// Up to this many differences, every way to flip their signs is tried.
const EXACT: usize = 16;
const DRAWS: usize = 20_000;
/// With many tests there are fewer draws, so that the number of flips stays bounded.
const MOST_FLIPS: usize = 20_000_000;
const FEWEST_DRAWS: usize = 1000;

/// The share of the ways to flip the signs of `leads` that give a sum at least as far from 0.
pub(super) fn p_value(leads: &[f64]) -> f64 {
    let leads: Vec<f64> = leads.iter().copied().filter(|&lead| lead != 0.0).collect();
    let observed = leads.iter().sum::<f64>().abs() - 1e-12;
    let is_as_far = |flips: &mut dyn FnMut(usize) -> bool| {
        let flipped = leads.iter().enumerate().map(|(index, &lead)| if flips(index) { -lead } else { lead });
        flipped.sum::<f64>().abs() >= observed
    };
    if leads.len() <= EXACT {
        let ways = 1_usize << leads.len();
        let as_far = (0..ways).filter(|way| is_as_far(&mut |index| way >> index & 1 == 1)).count();
        return as_far as f64 / ways as f64;
    }
    let mut random = fastrand::Rng::with_seed(0);
    let draws = (MOST_FLIPS / leads.len()).clamp(FEWEST_DRAWS, DRAWS);
    let as_far = (0..draws).filter(|_| is_as_far(&mut |_| random.bool())).count();
    // The observed signs are one of the ways.
    (as_far + 1) as f64 / (draws + 1) as f64
}

/// Holm's correction, so that looking at many pairs does not find a lead by itself.
pub(super) fn correct(mut p_values: Vec<&mut f64>) {
    p_values.sort_by(|a, b| a.total_cmp(b));
    let count = p_values.len();
    let mut floor = 0.0;
    for (rank, p_value) in p_values.into_iter().enumerate() {
        floor = (*p_value * (count - rank) as f64).clamp(floor, 1.0);
        *p_value = floor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_leads_give_the_sign_test() {
        let leads = |wins: usize, losses: usize| [vec![0.5; wins], vec![-0.5; losses], vec![0.0; 9]].concat();
        assert_eq!(p_value(&leads(0, 0)), 1.0);
        assert_eq!(p_value(&leads(6, 0)), 2.0 / 64.0);
        assert_eq!(p_value(&leads(8, 2)), 112.0 / 1024.0);
        // The binomial distribution gives 0.0569.
        assert!((p_value(&leads(60, 40)) - 0.0569).abs() < 0.005);
    }

    #[test]
    fn the_smallest_is_corrected_most_and_the_order_is_kept() {
        let mut p_values = [0.25, 0.125, 0.1875];
        correct(p_values.iter_mut().collect());
        assert_eq!(p_values, [0.375, 0.375, 0.375]);
    }
}
