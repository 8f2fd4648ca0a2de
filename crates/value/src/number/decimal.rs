//! Numbers to text.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::float::{Float, Magnitude};

/// The most digits that may be asked for.
const MAX_DIGITS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `%f`: `1234.5`. Digits count from the point.
    Fixed,
    /// `%e`: `1.2345e+03`. Digits count from the point.
    Scientific,
    /// `%g`: scientific for large and small exponents. All significant digits count.
    General,
}

/// `0.digits` times ten to `point`. There are no leading or trailing zeros, so zero has no digits.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Decimal {
    point: i64,
    digits: Vec<u8>,
}

impl Decimal {
    fn exact(mantissa: &BigUint, exponent: i64) -> Decimal {
        let whole = match exponent {
            0.. => mantissa << exponent.unsigned_abs(),
            _ => mantissa * BigUint::from(5u32).pow(exponent.unsigned_abs() as u32),
        };
        let digits = whole.to_radix_be(10);
        let mut decimal = Decimal {
            point: digits.len() as i64 + exponent.min(0),
            digits,
        };
        decimal.cut(usize::MAX);
        decimal
    }

    fn of(float: &Float) -> Decimal {
        match &float.magnitude {
            Magnitude::Finite(mantissa, exponent) => Decimal::exact(mantissa, *exponent),
            _ => Decimal::default(),
        }
    }

    /// The fewest digits that lie within half a unit of the float's last bit.
    fn shortest(float: &Float) -> Decimal {
        let mut decimal = Decimal::of(float);
        let Magnitude::Finite(mantissa, exponent) = &float.magnitude else {
            return decimal;
        };
        // Its neighbours are less than one away, so no fewer digits will do.
        if float.is_integer() && float.order() < i64::from(float.precision) - 1 {
            return decimal;
        }
        let widening = (u64::from(float.precision) + 1).saturating_sub(mantissa.bits());
        let halves = mantissa << widening;
        let low = Decimal::exact(&(&halves - 1u32), exponent - widening as i64);
        let high = Decimal::exact(&(&halves + 1u32), exponent - widening as i64);
        // A bound reads back as this float only if the tie goes its way.
        let bounds_count = !halves.bit(1);
        for length in 1..=decimal.digits.len() {
            let place = length as i64 - 1;
            let (below, digit, above) = (low.at(place), decimal.at(place), high.at(place));
            let may_cut = below != digit || (bounds_count && length == low.digits.len());
            let may_raise =
                above != digit && (bounds_count || digit + 1 < above || length < high.digits.len());
            match (may_cut, may_raise) {
                (true, true) => decimal.round(length as i64),
                (true, false) => decimal.cut(length),
                (false, true) => decimal.raise(length),
                (false, false) => continue,
            }
            break;
        }
        decimal
    }

    fn at(&self, place: i64) -> u8 {
        let digit = usize::try_from(place)
            .ok()
            .and_then(|place| self.digits.get(place));
        digit.copied().unwrap_or(0)
    }

    fn cut(&mut self, length: usize) {
        self.digits.truncate(length);
        while self.digits.pop_if(|digit| *digit == 0).is_some() {}
        if self.digits.is_empty() {
            self.point = 0;
        }
    }

    fn raise(&mut self, length: usize) {
        if length >= self.digits.len() {
            return;
        }
        self.digits.truncate(length);
        while self.digits.pop_if(|digit| *digit == 9).is_some() {}
        match self.digits.last_mut() {
            Some(digit) => *digit += 1,
            None => {
                *self = Decimal {
                    point: self.point + 1,
                    digits: vec![1],
                }
            }
        }
    }

    fn round(&mut self, length: i64) {
        let Ok(kept) = usize::try_from(length) else {
            return;
        };
        let is_tie = self.at(length) == 5 && kept + 1 == self.digits.len();
        let goes_up = if is_tie {
            self.at(length - 1) % 2 == 1
        } else {
            self.at(length) >= 5
        };
        if goes_up {
            self.raise(kept)
        } else {
            self.cut(kept)
        }
    }

    fn places(&self, places: std::ops::Range<i64>) -> String {
        places
            .map(|place| char::from(b'0' + self.at(place)))
            .collect()
    }

    /// The point and `count` digits from `start` on, or nothing.
    fn fraction(&self, start: i64, count: i64) -> String {
        match count {
            1.. => format!(".{}", self.places(start..start + count)),
            _ => String::new(),
        }
    }

    fn fixed(&self, decimals: i64) -> String {
        let whole = if self.point > 0 {
            self.places(0..self.point)
        } else {
            "0".to_owned()
        };
        whole + &self.fraction(self.point, decimals)
    }

    fn scientific(&self, decimals: i64) -> String {
        let exponent = if self.digits.is_empty() {
            0
        } else {
            self.point - 1
        };
        format!(
            "{}{}e{exponent:+03}",
            self.at(0),
            self.fraction(1, decimals)
        )
    }

    fn general(&self, scientific_from: i64) -> String {
        let length = self.digits.len() as i64;
        if (-4..scientific_from).contains(&(self.point - 1)) {
            self.fixed(length - self.point)
        } else {
            self.scientific(length - 1)
        }
    }
}

pub(super) fn text(float: &Float, notation: Notation, digits: Option<usize>) -> String {
    if matches!(float.magnitude, Magnitude::Infinite) {
        return if float.negative { "-Inf" } else { "+Inf" }.to_owned();
    }
    let unsigned = match digits {
        None => shortest_text(float, notation),
        Some(digits) => rounded_text(float, notation, digits.min(MAX_DIGITS) as i64),
    };
    if float.negative {
        format!("-{unsigned}")
    } else {
        unsigned
    }
}

fn shortest_text(float: &Float, notation: Notation) -> String {
    let decimal = Decimal::shortest(float);
    let length = decimal.digits.len() as i64;
    match notation {
        Notation::Fixed => decimal.fixed(length - decimal.point),
        Notation::Scientific => decimal.scientific(length - 1),
        Notation::General => decimal.general(6),
    }
}

fn rounded_text(float: &Float, notation: Notation, digits: i64) -> String {
    let mut decimal = Decimal::of(float);
    match notation {
        Notation::Fixed => {
            decimal.round(decimal.point + digits);
            decimal.fixed(digits)
        }
        Notation::Scientific => {
            decimal.round(digits + 1);
            decimal.scientific(digits)
        }
        Notation::General => {
            decimal.round(digits.max(1));
            decimal.general(digits.max(1))
        }
    }
}

/// The order of magnitude of a number that has too many digits to write.
pub(super) fn estimate(float: &Float) -> String {
    let exponent = (float.order() as f64 * std::f64::consts::LOG10_2) as i64;
    format!(
        "about {}1e{exponent:+}",
        if float.negative { "-" } else { "" }
    )
}

/// Compares the printed magnitudes of two finite numbers other than zero.
pub(super) fn compare_shortest(a: &Float, b: &Float) -> Ordering {
    Decimal::shortest(a).cmp(&Decimal::shortest(b))
}
