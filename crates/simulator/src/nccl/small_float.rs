//! The floating-point formats of 16 and 8 bits, which Rust has no types for.

pub(super) struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The bits of the largest finite value.
    largest: u16,
    /// Whether a value that is too large becomes the largest one, and not infinity.
    saturates: bool,
}

pub(super) const HALF: Format =
    Format { exponent_bits: 5, fraction_bits: 10, largest: 0x7BFF, saturates: false };
pub(super) const BFLOAT16: Format =
    Format { exponent_bits: 8, fraction_bits: 7, largest: 0x7F7F, saturates: false };
pub(super) const E4M3: Format =
    Format { exponent_bits: 4, fraction_bits: 3, largest: 0x7E, saturates: true };
pub(super) const E5M2: Format =
    Format { exponent_bits: 5, fraction_bits: 2, largest: 0x7B, saturates: true };

impl Format {
    fn sign_bit(&self) -> u16 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn nan(&self) -> u16 {
        self.sign_bit() - 1
    }

    /// The exponent of the smallest normal value.
    fn min_exponent(&self) -> i32 {
        2 - (1 << (self.exponent_bits - 1))
    }

    /// The distance between neighbouring values that lie `step` powers of two above the smallest normal one.
    fn spacing(&self, step: i32) -> f64 {
        2f64.powi(self.min_exponent() + step - self.fraction_bits as i32)
    }

    pub(super) fn decode(&self, bits: u16) -> f64 {
        let magnitude = bits & !self.sign_bit();
        let value = if magnitude <= self.largest {
            // Subnormal values have the same spacing as the smallest normal ones.
            let step = (magnitude >> self.fraction_bits).saturating_sub(1);
            f64::from(magnitude - (step << self.fraction_bits)) * self.spacing(step.into())
        } else if magnitude == self.largest + 1 && magnitude != self.nan() {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits == magnitude { value } else { -value }
    }

    /// The nearest value, or of two that are as near, the even one.
    pub(super) fn encode(&self, value: f64) -> u16 {
        if value.is_nan() {
            return self.nan();
        }
        let exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
        let step = (exponent - self.min_exponent()).max(0);
        let units = (value.abs() / self.spacing(step)).round_ties_even();
        let magnitude = f64::from(step << self.fraction_bits) + units;
        let limit = self.largest + u16::from(!self.saturates);
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        sign | magnitude.min(limit.into()) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_a_round_trip() {
        for format in [HALF, BFLOAT16, E4M3, E5M2] {
            for magnitude in 0..=format.largest {
                for bits in [magnitude, magnitude | format.sign_bit()] {
                    assert_eq!(format.encode(format.decode(bits)), bits);
                }
            }
        }
    }

    #[test]
    fn bfloat16_is_the_upper_half_of_a_float() {
        for bits in 0..=0x7F80 {
            assert_eq!(BFLOAT16.decode(bits), f32::from_bits(u32::from(bits) << 16).into());
        }
    }

    #[test]
    fn ties_go_to_even_and_large_values_overflow_or_saturate() {
        let rounded = |format: Format, value| format.decode(format.encode(value));
        assert_eq!(rounded(HALF, 2049.0), 2048.0);
        assert_eq!(rounded(HALF, 2051.0), 2052.0);
        assert_eq!(rounded(HALF, 65519.0), 65504.0);
        assert_eq!(rounded(HALF, -65520.0), f64::NEG_INFINITY);
        assert_eq!(rounded(E4M3, 1e6), 448.0);
        assert_eq!(rounded(E5M2, f64::INFINITY), 57344.0);
        assert!(rounded(E4M3, f64::NAN).is_nan());
    }
}
