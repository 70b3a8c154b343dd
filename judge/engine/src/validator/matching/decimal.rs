//! Exact arithmetic on numbers as they are written, for an error that lies right at the tolerance.

/// `digits` times ten to the `exponent`.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    digits: i128,
    exponent: i32,
}

/// Each result is `None` if it needs more than 38 digits.
impl Decimal {
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = fraction.trim_end_matches('0');
        let digits = match format!("{whole}{fraction}").as_str() {
            "" | "+" | "-" => 0,
            digits => digits.parse().ok()?,
        };
        Some(Self {
            digits,
            exponent: exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?,
        })
    }

    /// The shortest number that `value` stands for, which is the one that its author wrote.
    pub(super) fn of(value: f64) -> Option<Self> {
        Self::parse(format!("{value:e}").as_bytes())
    }

    pub(super) fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits)?,
            exponent: self.exponent.checked_add(other.exponent)?,
        })
    }

    pub(super) fn is_within(self, allowed: Self, other: Self) -> Option<bool> {
        let least = self.exponent.min(allowed.exponent).min(other.exponent);
        let scaled =
            |number: Self| number.digits.checked_mul(10_i128.checked_pow(number.exponent.abs_diff(least))?);
        Some(scaled(self)?.abs_diff(scaled(other)?) <= scaled(allowed)?.unsigned_abs())
    }
}
