//! Numbers as the engine has them: binary floats that each carry their own precision.
//!
//! A literal has 512 bits, a count from a function 64, and the result of `pow` or `log` 53. A result
//! takes the greater precision of its operands, which shows when it is printed.

mod arithmetic;
mod decimal;
mod float;
mod parse;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

pub use decimal::Notation;
use float::{Float, Magnitude, NEGATIVE, POSITIVE};
use num_bigint::{BigInt, BigUint, Sign};

const LITERAL_BITS: u32 = 512;
const INTEGER_BITS: u32 = 64;
const DOUBLE_BITS: u32 = 53;

#[derive(Clone)]
pub struct Number(Repr);

#[derive(Clone)]
enum Repr {
    /// Every whole number that fits, but negative zero.
    Small {
        value: i64,
        precision: u32,
    },
    Big(Rc<Float>),
}

impl Number {
    /// Beyond two to this power, or its reciprocal, a number is not written out in digits.
    pub const MAX_PRINTED_EXPONENT: i64 = 40_000;

    pub fn infinity() -> Number {
        Float::infinite(POSITIVE, INTEGER_BITS).into()
    }

    pub fn negative_infinity() -> Number {
        Float::infinite(NEGATIVE, INTEGER_BITS).into()
    }

    /// `None` for NaN, which the engine does not have.
    pub fn from_f64(value: f64) -> Option<Number> {
        Float::from_f64(value).map(Number::from)
    }

    /// The nearest double, infinite if the number is too large.
    pub fn to_f64(&self) -> f64 {
        self.float().to_f64()
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.0 {
            Repr::Small { value, .. } => Some(*value),
            Repr::Big(_) => self.is_zero().then_some(0),
        }
    }

    /// The number, if it is whole, not negative, and fits.
    pub fn to_usize(&self) -> Option<usize> {
        self.to_i64()?.try_into().ok()
    }

    /// The number, if it is whole and [printable](Self::is_printable).
    pub fn to_big_integer(&self) -> Option<BigInt> {
        if !self.is_integer() || !self.is_printable() {
            return None;
        }
        let sign = if self.is_negative() {
            Sign::Minus
        } else {
            Sign::Plus
        };
        Some(BigInt::from_biguint(sign, self.float().whole_magnitude()))
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small { .. } => true,
            Repr::Big(float) => float.is_integer(),
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(&self.0, Repr::Big(float) if matches!(float.magnitude, Magnitude::Infinite))
    }

    pub fn is_zero(&self) -> bool {
        match &self.0 {
            Repr::Small { value, .. } => *value == 0,
            Repr::Big(float) => matches!(float.magnitude, Magnitude::Zero),
        }
    }

    /// Less than zero, which negative zero is not.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small { value, .. } => *value < 0,
            Repr::Big(float) => float.negative && !self.is_zero(),
        }
    }

    /// Whether its digits are within [`Self::MAX_PRINTED_EXPONENT`]. If not, it prints as an estimate.
    pub fn is_printable(&self) -> bool {
        match &self.0 {
            Repr::Small { .. } => true,
            Repr::Big(float) => float.order().abs() <= Self::MAX_PRINTED_EXPONENT,
        }
    }

    /// The order that `<` and `>` use: by binary value, where `==` and [`Ord`] go by printed digits.
    pub fn compare_exactly(&self, other: &Number) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) => a.cmp(b),
            _ => self.float().compare(&other.float()),
        }
    }

    /// Digits as `format` gives them for `%f`, `%e` and `%g`. With no `digits`, the fewest that
    /// identify the number.
    pub fn to_text(&self, notation: Notation, digits: Option<usize>) -> String {
        if self.is_printable() {
            decimal::text(&self.float(), notation, digits)
        } else {
            decimal::estimate(&self.float())
        }
    }

    /// How many plain values take as long to print: its digits take quadratic time.
    pub(crate) fn size(&self) -> u32 {
        match &self.0 {
            Repr::Small { .. } => 1,
            Repr::Big(_) if !self.is_printable() => 64,
            Repr::Big(float) => {
                let bits = float.precision.max(float.order().unsigned_abs() as u32);
                64 + (bits.min(1 << 20) / 600).pow(2) * 4
            }
        }
    }

    fn precision(&self) -> u32 {
        match &self.0 {
            Repr::Small { precision, .. } => *precision,
            Repr::Big(float) => float.precision,
        }
    }

    fn float(&self) -> Cow<'_, Float> {
        match &self.0 {
            Repr::Small { value, precision } => Cow::Owned(Float::rounded(
                *value < 0,
                BigUint::from(value.unsigned_abs()),
                0,
                *precision,
            )),
            Repr::Big(float) => Cow::Borrowed(float),
        }
    }

    /// The fast path: `None` if the value might need rounding.
    fn small(value: i64, precision: u32) -> Option<Number> {
        let bits = i64::BITS - value.unsigned_abs().leading_zeros();
        (bits <= precision).then_some(Number(Repr::Small { value, precision }))
    }
}

impl From<Float> for Number {
    fn from(float: Float) -> Number {
        match float.to_small() {
            Some(value) => Number(Repr::Small {
                value,
                precision: float.precision,
            }),
            None => Number(Repr::Big(Rc::new(float))),
        }
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Number {
        Number(Repr::Small {
            value,
            precision: INTEGER_BITS,
        })
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Number {
        i64::from(value).into()
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Number {
        i64::try_from(value).map_or_else(|_| BigInt::from(value).into(), Number::from)
    }
}

/// Keeps every bit.
impl From<BigInt> for Number {
    fn from(value: BigInt) -> Number {
        let precision = u32::try_from(value.bits())
            .unwrap_or(u32::MAX)
            .max(INTEGER_BITS);
        let (sign, magnitude) = value.into_parts();
        Float::rounded(sign == Sign::Minus, magnitude, 0, precision).into()
    }
}

/// Fractions are equal when they print alike, whatever their precision.
impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        let is_fraction = |n: &Number| !n.is_integer() && !n.is_infinite() && n.is_printable();
        let by_digits = self.precision() != other.precision()
            && self.is_negative() == other.is_negative()
            && is_fraction(self)
            && is_fraction(other);
        if !by_digits {
            return self.compare_exactly(other);
        }
        let order = decimal::compare_shortest(&self.float(), &other.float());
        if self.is_negative() {
            order.reverse()
        } else {
            order
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

/// The engine's conversion to a string.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Small { value, precision } if Number::small(value, precision).is_some() => {
                write!(f, "{value}")
            }
            _ => f.write_str(&self.to_text(Notation::Fixed, None)),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
