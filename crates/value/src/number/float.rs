//! A binary float of any precision, rounded to nearest with ties to even.
//!
//! The float libraries round to whole machine words, and the engine's precisions are not such.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::DOUBLE_BITS;

#[derive(Clone)]
pub(super) struct Float {
    pub negative: bool,
    pub magnitude: Magnitude,
    pub precision: u32,
}

#[derive(Clone)]
pub(super) enum Magnitude {
    Zero,
    /// An odd mantissa, times two to the exponent.
    Finite(BigUint, i64),
    Infinite,
}

use Magnitude::{Finite, Infinite, Zero};

/// The two values of the sign bit.
pub(super) const NEGATIVE: bool = true;
pub(super) const POSITIVE: bool = false;

impl Float {
    pub fn zero(negative: bool, precision: u32) -> Float {
        Float {
            negative,
            magnitude: Zero,
            precision,
        }
    }

    pub fn infinite(negative: bool, precision: u32) -> Float {
        Float {
            negative,
            magnitude: Infinite,
            precision,
        }
    }

    pub fn rounded(
        negative: bool,
        mut mantissa: BigUint,
        mut exponent: i64,
        precision: u32,
    ) -> Float {
        let Some(lowest_bit) = mantissa.trailing_zeros() else {
            return Float::zero(negative, precision);
        };
        let excess = mantissa.bits().saturating_sub(precision.into());
        if excess > lowest_bit {
            let is_tie = lowest_bit == excess - 1;
            let goes_up = mantissa.bit(excess - 1) && (!is_tie || mantissa.bit(excess));
            mantissa = (mantissa >> excess) + u32::from(goes_up);
            exponent += excess as i64;
        }
        let zeros = mantissa.trailing_zeros().unwrap_or(0);
        let magnitude = Finite(mantissa >> zeros, exponent + zeros as i64);
        let float = Float {
            negative,
            magnitude,
            precision,
        };
        match i32::try_from(float.order()) {
            Ok(_) => float,
            Err(_) if float.order() > 0 => Float::infinite(negative, precision),
            Err(_) => Float::zero(negative, precision),
        }
    }

    pub fn with_precision(&self, precision: u32) -> Float {
        match &self.magnitude {
            Finite(mantissa, exponent) => {
                Float::rounded(self.negative, mantissa.clone(), *exponent, precision)
            }
            _ => Float {
                precision,
                ..self.clone()
            },
        }
    }

    pub fn from_f64(value: f64) -> Option<Float> {
        let negative = value.is_sign_negative();
        if !value.is_finite() {
            return value
                .is_infinite()
                .then(|| Float::infinite(negative, DOUBLE_BITS));
        }
        let fraction = value.to_bits() & ((1 << 52) - 1);
        let (mantissa, exponent) = match (value.to_bits() >> 52) as i64 & 0x7ff {
            0 => (fraction, -1074),
            biased => (fraction | 1 << 52, biased - 1075),
        };
        Some(Float::rounded(
            negative,
            mantissa.into(),
            exponent,
            DOUBLE_BITS,
        ))
    }

    pub fn to_f64(&self) -> f64 {
        // Subnormal doubles have fewer bits.
        let bits = (self.order() + 1074).clamp(1, DOUBLE_BITS.into());
        let size = match self.with_precision(bits as u32).magnitude {
            Zero => 0.0,
            Infinite => f64::INFINITY,
            Finite(mantissa, exponent) => {
                let exponent = exponent.clamp(-2000, 2000) as i32;
                let mantissa = u64::try_from(&mantissa).unwrap_or(u64::MAX) as f64;
                mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
            }
        };
        if self.negative { -size } else { size }
    }

    pub fn to_small(&self) -> Option<i64> {
        match &self.magnitude {
            Zero if !self.negative => Some(0),
            Finite(mantissa, exponent) if *exponent >= 0 && self.order() <= 64 => {
                let size = i128::from(u64::try_from(mantissa).ok()?) << exponent;
                i64::try_from(if self.negative { -size } else { size }).ok()
            }
            _ => None,
        }
    }

    /// The least `n` with a magnitude below two to the `n`; 0 for zero and infinity.
    pub fn order(&self) -> i64 {
        match &self.magnitude {
            Finite(mantissa, exponent) => mantissa.bits() as i64 + exponent,
            _ => 0,
        }
    }

    pub fn significant_bits(&self) -> u32 {
        match &self.magnitude {
            Finite(mantissa, _) => mantissa.bits() as u32,
            _ => 0,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.magnitude, Zero | Finite(_, 0..))
    }

    /// The magnitude without its fraction. It takes [`Self::order`] bits.
    pub fn whole_magnitude(&self) -> BigUint {
        match &self.magnitude {
            Finite(mantissa, exponent @ 0..) => mantissa << exponent.unsigned_abs(),
            Finite(mantissa, exponent) => mantissa >> exponent.unsigned_abs(),
            _ => BigUint::ZERO,
        }
    }

    pub fn negated(&self) -> Float {
        Float {
            negative: !self.negative,
            ..self.clone()
        }
    }

    pub fn compare(&self, other: &Float) -> Ordering {
        let class = |float: &Float| {
            let size = match float.magnitude {
                Zero => 0,
                Finite(..) => 1,
                Infinite => 2,
            };
            if float.negative { -size } else { size }
        };
        class(self).cmp(&class(other)).then_with(|| {
            let (Finite(a, x), Finite(b, y)) = (&self.magnitude, &other.magnitude) else {
                return Ordering::Equal;
            };
            let order = self.order().cmp(&other.order()).then_with(|| {
                let least = *x.min(y);
                (a << x.abs_diff(least)).cmp(&(b << y.abs_diff(least)))
            });
            if self.negative {
                order.reverse()
            } else {
                order
            }
        })
    }

    /// `None` for opposite infinities.
    pub fn plus(&self, other: &Float, precision: u32) -> Option<Float> {
        Some(match (&self.magnitude, &other.magnitude) {
            (Infinite, Infinite) if self.negative != other.negative => return None,
            (Zero, Zero) => Float::zero(self.negative && other.negative, precision),
            (Infinite, _) | (_, Zero) => self.with_precision(precision),
            (_, Infinite) | (Zero, _) => other.with_precision(precision),
            _ if self.order() < other.order() => return other.plus(self, precision),
            (Finite(a, x), Finite(b, y)) => {
                // A term wholly below this bit only tips the rounding, so any such term will do.
                let floor = (*x).min(self.order() - i64::from(precision)) - 3;
                let token = BigUint::from(1u32);
                let (b, y) = if other.order() < floor {
                    (&token, floor)
                } else {
                    (b, *y)
                };
                let least = y.min(*x);
                let (a, b) = (a << x.abs_diff(least), b << y.abs_diff(least));
                match a.cmp(&b) {
                    _ if self.negative == other.negative => {
                        Float::rounded(self.negative, a + b, least, precision)
                    }
                    Ordering::Equal => Float::zero(POSITIVE, precision),
                    Ordering::Greater => Float::rounded(self.negative, a - b, least, precision),
                    Ordering::Less => Float::rounded(other.negative, b - a, least, precision),
                }
            }
        })
    }

    /// `None` for zero times infinity.
    pub fn times(&self, other: &Float, precision: u32) -> Option<Float> {
        let negative = self.negative != other.negative;
        Some(match (&self.magnitude, &other.magnitude) {
            (Zero, Infinite) | (Infinite, Zero) => return None,
            (Zero, _) | (_, Zero) => Float::zero(negative, precision),
            (Infinite, _) | (_, Infinite) => Float::infinite(negative, precision),
            (Finite(a, x), Finite(b, y)) => Float::rounded(negative, a * b, x + y, precision),
        })
    }

    /// `None` for zero over zero, and infinity over infinity.
    pub fn over(&self, other: &Float, precision: u32) -> Option<Float> {
        let negative = self.negative != other.negative;
        Some(match (&self.magnitude, &other.magnitude) {
            (Zero, Zero) | (Infinite, Infinite) => return None,
            (Zero, _) | (_, Infinite) => Float::zero(negative, precision),
            (Infinite, _) | (_, Zero) => Float::infinite(negative, precision),
            (Finite(a, x), Finite(b, y)) => {
                let shift = (u64::from(precision) + 2 + b.bits()).saturating_sub(a.bits());
                let scaled = a << shift;
                let quotient = &scaled / b;
                // One more bit records a remainder, so that it is not taken for a tie.
                let is_inexact = &quotient * b != scaled;
                let mantissa = (quotient << 1u32) + u32::from(is_inexact);
                Float::rounded(negative, mantissa, x - y - shift as i64 - 1, precision)
            }
        })
    }
}
