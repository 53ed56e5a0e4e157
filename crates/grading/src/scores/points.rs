//! Points as numbers and as text.

use std::{fmt, iter::Sum};

use serde::{Serialize, Serializer};

/// A score, rounded to hundredths as in a gradebook.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Points(f64);

impl Points {
    pub(crate) const ZERO: Self = Self(0.0);

    pub(crate) fn new(points: f64) -> Self {
        // Adding zero turns -0, which an empty sum is, into 0.
        Self((points * 100.0).round() / 100.0 + 0.0)
    }

    pub(crate) fn get(self) -> f64 {
        self.0
    }

    /// Reads `7`, `7.5` or `7,5`. Three decimals are refused, since `1,000` may mean a thousand.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.replace(',', ".");
        let is_clear = text.split_once('.').is_none_or(|(_, decimals)| decimals.len() != 3);
        text.parse().ok().filter(|points| is_clear && (0.0..1e6).contains(points)).map(Self::new)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self::new(all.map(Self::get).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            output.serialize_i64(self.0 as i64)
        } else {
            output.serialize_f64(self.0)
        }
    }
}

/// A cell of a table: blank where there is no score.
pub(crate) fn or_blank(points: Option<Points>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}
