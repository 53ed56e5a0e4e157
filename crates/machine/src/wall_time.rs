//! A job's time limit, in the notations of the schedulers.

use std::{str::FromStr, time::Duration};

/// A job's wall-clock time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallTime {
    seconds: u64,
}

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

impl WallTime {
    /// The limit in the notation of Slurm and PBS, such as `00:30:00`.
    pub fn for_slurm(self) -> String {
        let seconds = self.seconds;
        format!("{:02}:{:02}:{:02}", seconds / HOUR, seconds % HOUR / MINUTE, seconds % MINUTE)
    }

    /// The limit in LSF's notation, which is whole minutes. Seconds are rounded up.
    pub fn for_lsf(self) -> String {
        self.seconds.div_ceil(MINUTE).to_string()
    }

    /// The limit in Flux's notation, such as `30m`.
    pub fn for_flux(self) -> String {
        match self.seconds % MINUTE {
            0 => format!("{}m", self.seconds / MINUTE),
            _ => format!("{}s", self.seconds),
        }
    }
}

/// Accepts the notations of Slurm and Flux, whichever scheduler the limit is for.
impl FromStr for WallTime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let seconds = with_unit(&lower)
            .or_else(|| with_colons(&lower))
            .filter(|seconds| (1..=365 * DAY).contains(seconds));
        seconds.map(|seconds| Self { seconds }).ok_or_else(|| {
            format!("`{text}` is not a time between a second and a year: write 30 (minutes), 90s, 1.5h, HH:MM:SS or DAYS-HH:MM:SS")
        })
    }
}

impl From<WallTime> for Duration {
    fn from(time: WallTime) -> Self {
        Self::from_secs(time.seconds)
    }
}

/// Parses Flux's notation, such as `90s` or `1.5h`, into seconds.
fn with_unit(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let unit = match unit {
        "s" | "sec" | "seconds" => 1,
        "m" | "min" | "minutes" => MINUTE,
        "h" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => DAY,
        _ => return None,
    };
    Some((number.trim().parse::<f64>().ok()? * unit as f64).round() as u64)
}

/// Parses Slurm's `MM`, `MM:SS`, `HH:MM:SS` or `DAYS-HH[:MM[:SS]]` into seconds.
fn with_colons(text: &str) -> Option<u64> {
    let numbers: Vec<u32> = text
        .splitn(2, '-')
        .flat_map(|part| part.split(':'))
        .map(|n| n.parse().ok())
        .collect::<Option<_>>()?;
    let units: &[u64] = match (text.split_once('-'), numbers.len()) {
        (Some((days, _)), 2..=4) if !days.contains(':') => &[DAY, HOUR, MINUTE, 1],
        (None, 1 | 2) => &[MINUTE, 1],
        (None, 3) => &[HOUR, MINUTE, 1],
        _ => return None,
    };
    Some(numbers.iter().zip(units).map(|(&number, unit)| u64::from(number) * unit).sum())
}
