//! The problem: its size, each rank's part of it, and its exact solution.
//!
//! A rank keeps its cells in `u[1..=cells]`. The halo cells `u[0]` and `u[cells + 1]` are copies of
//! its neighbours' nearest cells.

use std::f64::consts::PI;

use causes::{Failure, Result};
use mpi::{collective::SystemOperation, traits::*};
use ranks::World;

pub const CELLS: usize = 100_000;
pub const STEPS: i32 = 200;
/// Diffusivity * dt / dx^2. The scheme is unstable above 0.5.
pub const RATE: f32 = 0.25;
/// Periods of the sine around the ring. With a prime, a halo from the wrong rank has a wrong value.
const WAVES: f64 = 997.0;
const TOLERANCE: f64 = 1e-4;

/// One rank's part of the ring.
pub struct Part {
    /// The index in the ring of its first cell.
    pub first: usize,
    pub cells: usize,
    /// The neighbouring ranks.
    pub left: i32,
    pub right: i32,
}

impl Part {
    /// Divides the ring into parts that differ by at most one cell.
    pub fn of(world: &World) -> Result<Self> {
        let (rank, size) = (world.rank(), world.size());
        if size as usize > CELLS {
            return Err(Failure::usage("there are more ranks than cells").fix("raise CELLS"));
        }
        let first_of = |rank: i32| CELLS * rank as usize / size as usize;
        Ok(Self {
            first: first_of(rank),
            cells: first_of(rank + 1) - first_of(rank),
            left: (rank + size - 1) % size,
            right: (rank + 1) % size,
        })
    }

    /// The temperatures at the start, with room for the halos.
    pub fn initial(&self) -> Vec<f32> {
        let cells = (0..self.cells).map(|i| exact(self.first + i, 0) as f32);
        [0.0].into_iter().chain(cells).chain([0.0]).collect()
    }

    /// Compares every cell with the exact solution. All ranks call this, and get the same answer.
    pub fn verify(&self, world: &World, u: &[f32]) -> Result {
        let local_largest = (1..=self.cells)
            .map(|i| (f64::from(u[i]) - exact(self.first + i - 1, STEPS)).abs())
            .map(|error| if error.is_nan() { f64::INFINITY } else { error }) // `max` skips a NaN.
            .fold(0.0, f64::max);
        let mut largest = 0.0;
        world.all_reduce_into(&local_largest, &mut largest, SystemOperation::max());

        let report = format!("the largest error is {largest:.1e}");
        if largest > TOLERANCE {
            return Err(Failure::new(format!("the result is wrong: {report}")));
        }
        if world.rank() == 0 {
            println!("Verified {CELLS} cells after {STEPS} steps: {report}");
        }
        Ok(())
    }
}

/// The temperature of a cell after `steps` steps. Each step scales the sine by the same factor.
fn exact(cell: usize, steps: i32) -> f64 {
    let angle = 2.0 * PI * WAVES / CELLS as f64;
    (1.0 - 2.0 * f64::from(RATE) * (1.0 - angle.cos())).powi(steps) * (angle * cell as f64).sin()
}
