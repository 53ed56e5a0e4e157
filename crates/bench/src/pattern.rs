//! The test data that each rank sends, and the results that are expected from it.

/// A prime, so that a chunk in the wrong place shows. Sums of such numbers are exact in a float,
/// in any order, up to 66,000 ranks.
const PERIOD: usize = 251;

/// Values that repeat every `PERIOD`.
pub(crate) struct Pattern([f32; PERIOD]);

impl Pattern {
    /// What `rank` sends in a measurement of `count` values. It depends on `count`, so values that
    /// are left over from a measurement of another size do not pass as correct.
    pub(crate) fn of(rank: usize, count: usize) -> Self {
        Self::from_fn(|index| ((index * 7 + rank * 13 + count) % PERIOD + 1) as f32)
    }

    /// The sum of `ranks` ranks' patterns.
    pub(crate) fn sum(ranks: usize, count: usize) -> Self {
        (0..ranks).fold(Self([0.0; PERIOD]), |sum, rank| sum.plus(1.0, &Self::of(rank, count)))
    }

    pub(crate) fn plus(&self, factor: f32, other: &Self) -> Self {
        Self::from_fn(|index| self.0[index] + factor * other.0[index])
    }

    fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        Self(std::array::from_fn(value))
    }

    pub(crate) fn values(&self, count: usize) -> Vec<f32> {
        let mut values = self.0.repeat(count.div_ceil(PERIOD));
        values.truncate(count);
        values
    }

    /// How many of `values` differ from the pattern.
    pub(crate) fn count_wrong(&self, values: &[f32]) -> u64 {
        let in_period = |got: &[f32]| {
            let differs = got.iter().zip(&self.0).map(|(got, expected)| u32::from(got != expected));
            // `sum` would check each addition for overflow, and so would not be vectorised.
            differs.fold(0, u32::wrapping_add)
        };
        values.chunks(PERIOD).map(|got| u64::from(in_period(got))).sum()
    }
}

/// The initial contents of an output. NaN equals nothing, so a value that is never written counts as wrong.
pub(crate) fn poison(count: usize) -> Vec<f32> {
    vec![f32::NAN; count]
}
