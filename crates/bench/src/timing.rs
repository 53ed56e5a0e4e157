//! Times a call: a warm-up, then the median of several batches.
//! `baseline/allreduce.c` follows the same method.

use std::time::Instant;

use bench_flags::BenchFlags;
use causes::Result;
use mpi::{collective::SystemOperation, traits::*};
use ranks::World;

// These three are in seconds.
const WARM_UP: f64 = 0.01;
/// Calls are timed in batches this long, so that the cost of the clock and the barrier is negligible.
const BATCH: f64 = 0.002;
const ALL_SAMPLES: f64 = 0.1;

/// Something to time, whose result can be checked.
pub(crate) trait Work {
    fn call(&mut self) -> Result;

    /// Waits for what the calls have only queued.
    fn wait(&mut self) -> Result {
        Ok(())
    }

    /// How many values of the latest result are wrong on this rank.
    fn count_wrong(&mut self) -> Result<u64>;
}

/// The time of one call on the slowest rank, in seconds, and the wrong values of all ranks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub(crate) median: f64,
    pub(crate) quartiles: [f64; 2],
    pub(crate) samples: usize,
    pub(crate) wrong: u64,
}

impl Timing {
    /// The time of each of `parts` equal parts of a call.
    pub(crate) fn per(self, parts: usize) -> Self {
        let part = |seconds: f64| seconds / parts as f64;
        Self { median: part(self.median), quartiles: self.quartiles.map(part), ..self }
    }
}

/// Times `work` on all of `ranks`. The result is checked after the first call and after the last.
pub(crate) fn measure(ranks: &World, flags: &BenchFlags, work: &mut impl Work) -> Result<Timing> {
    // The first call may connect, compile or fault pages in, so its time is discarded.
    time_batch(ranks, work, 1)?;
    let wrong_at_first = work.count_wrong()?;

    let mut per_call = time_batch(ranks, work, 1)?;
    let warm_up =
        flags.warmup_iters.map_or((WARM_UP / per_call).min(1e4) as usize, |calls| calls as usize);
    if warm_up > 0 {
        per_call = time_batch(ranks, work, warm_up)?;
    }
    let batch = (BATCH / per_call).clamp(1.0, 1e5) as usize;
    let fitting = (ALL_SAMPLES / (per_call * batch as f64)).clamp(5.0, 31.0) as usize;
    let samples = flags.samples.map_or(fitting, |samples| samples as usize);
    let mut times =
        (0..samples).map(|_| time_batch(ranks, work, batch)).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);

    let mut wrong = 0;
    ranks.all_reduce_into(
        &work.count_wrong()?.max(wrong_at_first),
        &mut wrong,
        SystemOperation::sum(),
    );
    let quartiles = [quantile(&times, 0.25), quantile(&times, 0.75)];
    Ok(Timing { median: quantile(&times, 0.5), quartiles, samples, wrong })
}

/// Returns the slowest rank's time per call to every rank, so all choose the same batch sizes from it.
fn time_batch(ranks: &World, work: &mut impl Work, calls: usize) -> Result<f64> {
    ranks.barrier();
    let start = Instant::now();
    for _ in 0..calls {
        work.call()?;
    }
    work.wait()?;
    let (mine, mut slowest) = (start.elapsed().as_secs_f64().max(1e-9) / calls as f64, 0.0);
    ranks.all_reduce_into(&mine, &mut slowest, SystemOperation::max());
    Ok(slowest)
}

fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let position = fraction * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::quantile;

    #[test]
    fn a_quantile_lies_between_its_neighbours() {
        assert_eq!(quantile(&[7.0], 0.25), 7.0);
        assert_eq!(quantile(&[1.0, 2.0, 4.0, 100.0], 0.5), 3.0);
        assert_eq!(quantile(&[1.0, 2.0, 4.0, 8.0, 100.0], 0.75), 8.0);
    }
}
