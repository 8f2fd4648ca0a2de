//! The operators, each with the engine's rule for the precision of its result.
//!
//! `None` stands where IEEE 754 has NaN; the engine reports an error there.

use super::float::Float;
use super::{LITERAL_BITS, Number, Repr};

enum Rounding {
    TowardsZero,
    Down,
    Up,
}

impl Number {
    pub fn checked_add(&self, other: &Number) -> Option<Number> {
        let precision = self.precision().max(other.precision());
        self.both_small(other)
            .and_then(|(a, b)| Number::small(a.checked_add(b)?, precision))
            .or_else(|| {
                self.float()
                    .plus(&other.float(), precision)
                    .map(Number::from)
            })
    }

    pub fn checked_sub(&self, other: &Number) -> Option<Number> {
        self.checked_add(&other.negated())
    }

    /// A product's precision grows to hold it, as far as a literal's.
    pub fn checked_mul(&self, other: &Number) -> Option<Number> {
        let precision = self.precision().max(other.precision());
        let small = self
            .both_small(other)
            .and_then(|(a, b)| a.checked_mul(b))
            .filter(|&product| product != 0)
            .and_then(|product| Number::small(product, precision));
        small.or_else(|| {
            let mut product = self.float().times(&other.float(), LITERAL_BITS)?;
            product.precision = precision.max(product.significant_bits());
            Some(product.into())
        })
    }

    pub fn checked_div(&self, other: &Number) -> Option<Number> {
        let precision = self.precision().max(other.precision());
        self.float()
            .over(&other.float(), precision)
            .map(Number::from)
    }

    /// The remainder has the dividend's sign and precision. By zero, it is the dividend.
    pub fn checked_rem(&self, other: &Number) -> Option<Number> {
        if other.is_zero() {
            return Some(self.clone());
        }
        let precision = self.precision();
        if let Some((a @ 0..=0xffff_ffff, b)) = self.both_small(other) {
            return Number::small(a % b, precision);
        }
        let quotient = self.checked_div(other).filter(|q| !q.is_infinite())?;
        let whole = quotient.truncated().float().with_precision(precision);
        let taken = other.float().times(&whole, precision)?;
        self.float()
            .plus(&taken.negated(), precision)
            .map(Number::from)
    }

    pub fn negated(&self) -> Number {
        if let Repr::Small { value, precision } = self.0
            && let Some(value) = value.checked_neg().filter(|&value| value != 0)
        {
            return Number(Repr::Small { value, precision });
        }
        self.float().negated().into()
    }

    pub fn abs(&self) -> Number {
        if self.float().negative {
            self.negated()
        } else {
            self.clone()
        }
    }

    /// Towards zero. This, `floor` and `ceil` keep infinities and never give negative zero.
    pub fn truncated(&self) -> Number {
        self.to_whole(Rounding::TowardsZero)
    }

    pub fn floor(&self) -> Number {
        self.to_whole(Rounding::Down)
    }

    pub fn ceil(&self) -> Number {
        self.to_whole(Rounding::Up)
    }

    fn to_whole(&self, rounding: Rounding) -> Number {
        if self.is_zero() {
            return self.abs();
        }
        if self.is_integer() || self.is_infinite() {
            return self.clone();
        }
        let away_from_zero = match rounding {
            Rounding::TowardsZero => false,
            Rounding::Down => self.is_negative(),
            Rounding::Up => !self.is_negative(),
        };
        let size = self.float().whole_magnitude() + u32::from(away_from_zero);
        let negative = self.is_negative() && size.bits() > 0;
        Float::rounded(negative, size, 0, self.precision()).into()
    }

    fn both_small(&self, other: &Number) -> Option<(i64, i64)> {
        match (&self.0, &other.0) {
            (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) => Some((*a, *b)),
            _ => None,
        }
    }
}
