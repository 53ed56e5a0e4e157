//! Names the ranks that the others wait for.
//!
//! A rank may be late only because it waited too. So each wait's cost is passed back along the chain
//! of waits, from the last to the first, until it reaches a rank that was busy.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    calls::{Calls, RowId},
    ranks::RankTime,
    units::seconds,
    waits::{Wait, Waits},
};
use crate::{Location, judge::rank_list::RankList};

/// A delay is noise unless it is this share of a rank's run time, and [`MIN_SECONDS`].
const MIN_SHARE: f64 = 0.1;
const MIN_SECONDS: f64 = 0.02;

/// The waiting in a job, and who caused it.
#[derive(Serialize)]
pub(super) struct Blame {
    /// All waits, summed over the ranks.
    pub(super) waiting_seconds: f64,
    /// The ranks to blame, with the worst first. A balanced run has none.
    pub(super) waited_for: Vec<Culprit>,
    /// Where the others wait for them, or where any rank waits if there are none. The longest is first.
    pub(super) waits: Vec<Place>,
    /// The time outside MPI of the median rank.
    #[serde(skip)]
    pub(super) usual_busy_seconds: f64,
    /// Whether the waits are more than noise.
    #[serde(skip)]
    pub(super) is_significant: bool,
}

/// A rank that the others wait for.
#[derive(Serialize)]
pub(super) struct Culprit {
    pub(super) rank: u32,
    /// The waiting that it caused, summed over the ranks.
    pub(super) seconds: f64,
    /// Its own time outside MPI.
    pub(super) busy_seconds: f64,
}

/// A source line where ranks wait.
#[derive(Serialize)]
pub(super) struct Place {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) location: Location,
    #[serde(skip)]
    pub(super) ranks: RankList,
    /// Summed over those ranks.
    pub(super) seconds: f64,
}

/// What the late rank's own work contributed to one wait.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// The part of this wait.
    direct: f64,
    /// That, and the later waits that it led to.
    in_all: f64,
}

impl Blame {
    pub(super) fn of(waits: &Waits, ranks: &[RankTime], calls: &Calls) -> Self {
        let costs = costs(&waits.0);
        let all_waits = || {
            let of_ranks = waits.0.iter().zip(&costs).enumerate().take(ranks.len());
            of_ranks.flat_map(|(waiter, (waits, costs))| {
                waits.iter().zip(costs).map(move |(wait, cost)| (waiter, wait, cost))
            })
        };
        let mut caused = vec![0.0; waits.0.len()];
        for (_, wait, cost) in all_waits() {
            caused[wait.late] += cost.in_all;
        }

        // Some rank is always last. One is to blame only if it also has more to do than the others.
        let usual_busy_seconds = median(ranks.iter().map(RankTime::busy_seconds));
        let run = median(ranks.iter().map(RankTime::seconds_without_startup));
        let noise = (MIN_SHARE * run).max(MIN_SECONDS);
        let mut culprits: Vec<usize> = (0..ranks.len())
            .filter(|&index| ranks[index].busy_seconds() - usual_busy_seconds >= noise)
            .collect();
        culprits.sort_by(|&a, &b| caused[b].total_cmp(&caused[a]));
        let worst = culprits.first().map_or(0.0, |&index| caused[index]);
        culprits.retain(|&index| caused[index] >= MIN_SHARE * worst);
        // Together they must have caused half of all the waiting, or twice their even share.
        let waiting_seconds = caused.iter().fold(0.0, |sum, seconds| sum + seconds);
        let share = f64::min(0.5, 2.0 * culprits.len() as f64 / ranks.len() as f64);
        let theirs: f64 = culprits.iter().map(|&index| caused[index]).sum();
        if theirs < (share * waiting_seconds).max(MIN_SECONDS) {
            culprits.clear();
        }

        let mut is_culprit = vec![false; waits.0.len()];
        culprits.iter().for_each(|&index| is_culprit[index] = true);
        let mut places: BTreeMap<RowId, (f64, Vec<u32>)> = BTreeMap::new();
        for (waiter, wait, cost) in all_waits() {
            let waited =
                if culprits.is_empty() { seconds(wait.nanoseconds()) } else { cost.direct };
            if (culprits.is_empty() || is_culprit[wait.late])
                && waited > 0.0
                && let Some(row) = calls.row_of(waiter, &wait.call, None)
            {
                let (sum, waiters) = places.entry(row).or_default();
                *sum += waited;
                if waiters.last() != Some(&ranks[waiter].rank) {
                    waiters.push(ranks[waiter].rank);
                }
            }
        }
        let place = |(row, (seconds, waiters)): (RowId, (f64, Vec<u32>))| Place {
            name: calls.rows[row].name.clone(),
            location: calls.rows[row].location.clone(),
            ranks: waiters.into_iter().collect(),
            seconds,
        };
        let mut places: Vec<Place> = places.into_iter().map(place).collect();
        places.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));

        let culprit = |index: usize| Culprit {
            rank: ranks[index].rank,
            seconds: caused[index],
            busy_seconds: ranks[index].busy_seconds(),
        };
        Self {
            waiting_seconds,
            waited_for: culprits.into_iter().map(culprit).collect(),
            waits: places,
            usual_busy_seconds,
            is_significant: waiting_seconds >= noise * ranks.len() as f64 / 2.0,
        }
    }
}

/// The lower of the two in the middle, so that of two ranks the slower stands out.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

/// The cost of each wait to its late rank. Together they are as long as all the waits.
///
/// As much of a wait as the late rank itself had waited, since the two were last in step, is passed
/// on to those earlier waits, in proportion to their lengths.
fn costs(waits: &[Vec<Wait>]) -> Vec<Vec<Cost>> {
    // Running sums and differences let a whole range of waits be read or changed in one step.
    let waited_before: Vec<Vec<u64>> = waits.iter().map(|waits| running_sums(waits)).collect();
    let mut weight_changes: Vec<Vec<f64>> =
        waits.iter().map(|waits| vec![0.0; waits.len() + 1]).collect();
    // What one second of a process's wait costs, with the later waits that it led to.
    let mut weights = vec![1.0; waits.len()];
    let mut costs: Vec<Vec<Cost>> =
        waits.iter().map(|waits| vec![Cost::default(); waits.len()]).collect();

    let mut order = Vec::new();
    for (waiter, waits) in waits.iter().enumerate() {
        order.extend(waits.iter().enumerate().map(|(index, wait)| (wait.end, waiter, index)));
    }
    order.sort_unstable();
    for (_, waiter, index) in order.into_iter().rev() {
        let wait = &waits[waiter][index];
        weights[waiter] += weight_changes[waiter][index + 1];
        let weight = f64::max(weights[waiter], 1.0);

        let after = waits[wait.late].partition_point(|earlier| earlier.end < wait.end);
        let first =
            waits[wait.late][..after].partition_point(|earlier| earlier.end <= wait.in_step);
        let late_rank_waited = waited_before[wait.late][after] - waited_before[wait.late][first];
        let passed_on = late_rank_waited.min(wait.nanoseconds());
        if passed_on > 0 {
            let added = weight * passed_on as f64 / late_rank_waited as f64;
            weight_changes[wait.late][after] += added;
            weight_changes[wait.late][first] -= added;
        }
        let direct = seconds(wait.nanoseconds() - passed_on);
        costs[waiter][index] = Cost { direct, in_all: weight * direct };
    }
    costs
}

/// The length of all waits before each, and then of them all. They are disjoint, so it cannot overflow.
fn running_sums(waits: &[Wait]) -> Vec<u64> {
    let mut sums = vec![0];
    for wait in waits {
        sums.push(sums[sums.len() - 1] + wait.nanoseconds());
    }
    sums
}
