//! The `name=number` arguments of the generators.

use std::ops::RangeInclusive;

use crate::BadInput;

/// Reads the value of each `known` argument; `None` where it is not given.
pub(crate) fn read<const N: usize>(
    arguments: &[String],
    known: [(&str, RangeInclusive<usize>); N],
) -> Result<[Option<usize>; N], BadInput> {
    let mut values = [None; N];
    for argument in arguments {
        let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
        let Some(index) = known.iter().position(|(known, _)| *known == name) else {
            let names = known.map(|(name, _)| format!("{name}=NUMBER"));
            let takes = if N == 0 { "none".to_owned() } else { names.join(" and ") };
            return Err(bad_input!("unknown generator argument {argument:?}; it takes {takes}"));
        };
        let range = &known[index].1;
        let number = value.parse().ok().filter(|number| range.contains(number));
        let wrong =
            || bad_input!("{name} must be a number from {} to {}, not {value:?}", range.start(), range.end());
        values[index] = Some(number.ok_or_else(wrong)?);
    }
    Ok(values)
}
