//! `MPI_Allgatherv`, with a longer part from each rank than from the one before.

use bench_flags::{Size, Test};
use causes::Result;
use mpi::{datatype::PartitionMut, traits::*};
use ranks::World;

use crate::{
    array::Array,
    pattern::{Pattern, poison},
    report::{Report, Row},
    testbed::Testbed,
    timing::{Work, measure},
};

pub(crate) fn allgatherv(testbed: &Testbed<'_>, report: &mut Report<'_>) -> Result {
    let (paths, rank, ranks) =
        (testbed.paths(Test::Allgatherv, report), testbed.rank(), testbed.ranks());
    // As in nccl-tests, the size is that of the gathered array. Every rank gives at least one value.
    let mut totals: Vec<usize> =
        testbed.flags.sizes(Test::Allgatherv).iter().map(|size| size.floats().max(ranks)).collect();
    totals.dedup();
    for total in totals {
        let bounds = boundaries(total, ranks);
        let starts: Vec<i32> = bounds[..ranks].iter().map(|&start| start as i32).collect();
        let counts: Vec<i32> = bounds.windows(2).map(|part| (part[1] - part[0]) as i32).collect();
        for &path in &paths {
            let part = Array::new(
                path,
                &testbed.device,
                Pattern::of(rank, total).values(counts[rank] as usize),
            )?;
            let whole = Array::new(path, &testbed.device, poison(total))?;
            let mut gather =
                Gather { world: testbed.world, part, whole, starts: &starts, counts: &counts };
            let timing = measure(testbed.world, testbed.flags, &mut gather)?;
            let row =
                Row::new(Test::Allgatherv, path, ranks, Size(total * size_of::<f32>()), timing);
            report.add(Row { bus_factor: Some((ranks - 1) as f64 / ranks as f64), ..row });
        }
    }
    Ok(())
}

/// The boundaries between the ranks' parts, from 0 to `total`.
fn boundaries(total: usize, ranks: usize) -> Vec<usize> {
    (0..=ranks).map(|rank| rank + (total - ranks) * rank * rank / (ranks * ranks)).collect()
}

struct Gather<'a> {
    world: &'a World,
    part: Array,
    whole: Array,
    starts: &'a [i32],
    counts: &'a [i32],
}

impl Work for Gather<'_> {
    fn call(&mut self) -> Result {
        self.part.stage_to_host()?;
        let mut whole = self.whole.receive_buffer();
        let mut parts = PartitionMut::new(&mut whole, self.counts, self.starts);
        self.world.all_gather_varcount_into(&self.part.send_buffer(), &mut parts);
        self.whole.stage_to_device()
    }

    fn count_wrong(&mut self) -> Result<u64> {
        let whole = self.whole.values()?;
        let of_rank = |rank: usize| {
            let part = &whole[self.starts[rank] as usize..][..self.counts[rank] as usize];
            Pattern::of(rank, whole.len()).count_wrong(part)
        };
        Ok((0..self.counts.len()).map(of_rank).sum())
    }
}
