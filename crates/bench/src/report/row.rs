//! One result, and its forms as a line of the table, JSON and CSV.

use std::fmt::Display;

use bench_flags::Size;
use serde_json::Value;

use crate::timing::Timing;

pub(crate) struct Row {
    pub(crate) test: String,
    pub(crate) path: String,
    pub(crate) ranks: usize,
    pub(crate) size: Size,
    pub(crate) timing: Timing,
    /// How many times a call moves `size` bytes: 3 for saxpy, which reads two arrays and writes one.
    pub(crate) passes: usize,
    /// For a collective, busbw is algbw times this factor.
    pub(crate) bus_factor: Option<f64>,
    /// The floating-point operations of a call, for a test that measures GFLOP/s instead of bandwidth.
    pub(crate) operations: Option<usize>,
}

impl Row {
    /// The keys of JSON and the columns of CSV, in the order of `values`.
    pub(super) const KEYS: [&str; 12] = [
        "test",
        "path",
        "ranks",
        "bytes",
        "median_us",
        "p25_us",
        "p75_us",
        "samples",
        "algbw_gbs",
        "busbw_gbs",
        "gflops",
        "wrong",
    ];

    pub(crate) fn new(
        test: impl Display,
        path: impl Display,
        ranks: usize,
        size: Size,
        timing: Timing,
    ) -> Self {
        let (test, path) = (test.to_string(), path.to_string());
        Self { test, path, ranks, size, timing, passes: 1, bus_factor: None, operations: None }
    }

    /// The algorithm bandwidth, in 10^9 bytes a second.
    pub(super) fn algbw(&self) -> Option<f64> {
        self.operations
            .is_none()
            .then(|| (self.size.0 * self.passes) as f64 / self.timing.median / 1e9)
    }

    fn busbw(&self) -> Option<f64> {
        Some(self.algbw()? * self.bus_factor?)
    }

    fn gflops(&self) -> Option<f64> {
        Some(self.operations? as f64 / self.timing.median / 1e9)
    }

    pub(super) fn values(&self) -> [Value; 12] {
        let Timing { median, quartiles: [p25, p75], samples, wrong } = self.timing;
        let [median, p25, p75] = [median, p25, p75].map(|seconds| rounded(seconds * 1e6));
        let [algbw, busbw, gflops] = [self.algbw(), self.busbw(), self.gflops()]
            .map(|rate| rate.map_or(Value::Null, rounded));
        let (test, path) = (self.test.as_str().into(), self.path.as_str().into());
        [
            test,
            path,
            self.ranks.into(),
            self.size.0.into(),
            median,
            p25,
            p75,
            samples.into(),
            algbw,
            busbw,
            gflops,
            wrong.into(),
        ]
    }

    pub(super) fn headings() -> String {
        columns(
            [
                "test",
                "path",
                "size",
                "time (us)",
                "spread",
                "algbw (GB/s)",
                "busbw (GB/s)",
                "#wrong",
            ]
            .map(String::from),
        )
    }

    pub(super) fn line(&self) -> String {
        let Timing { median, quartiles: [p25, p75], wrong, .. } = self.timing;
        let rate = |rate: Option<f64>| rate.map_or("-".into(), |rate| format!("{rate:.2}"));
        columns([
            self.test.clone(),
            self.path.clone(),
            self.size.to_string(),
            format!("{:.2}", median * 1e6),
            format!("{:.0}%", (p75 - p25) / median * 100.0),
            self.gflops().map_or(rate(self.algbw()), |gflops| format!("{gflops:.0} GFLOP/s")),
            rate(self.busbw()),
            wrong.to_string(),
        ])
    }
}

fn columns([test, path, size, time, spread, algbw, busbw, wrong]: [String; 8]) -> String {
    format!("{test:<15}{path:<12}{size:>10}{time:>12}{spread:>8}{algbw:>15}{busbw:>14}{wrong:>8}")
}

/// Rounds to five significant digits, which no timing exceeds. A whole number is written with no `.0`.
fn rounded(number: f64) -> Value {
    let number: f64 = format!("{number:.4e}").parse().unwrap_or(number);
    if number.fract() == 0.0 { (number as u64).into() } else { number.into() }
}
