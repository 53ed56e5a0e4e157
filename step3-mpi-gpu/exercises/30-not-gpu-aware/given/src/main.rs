mod sum;

use std::{
    env,
    ffi::{c_char, c_int, c_void},
    process::ExitCode,
    ptr,
};

use causes::Context;
use gpu::Device;
use mpi::traits::*;
#[allow(unused_imports, reason = "answers that were saved earlier call it by this name")]
use mpi_is_gpu_aware as mpi_is_cuda_aware;

const COUNT: usize = 1024;

fn main() -> ExitCode {
    ranks::run(|world| {
        let value: f32 = env::args().nth(1).unwrap_or_default().parse().context("the value")?;
        let mine = (world.rank() + 1) as f32 * value;
        let device = Device::open(&gpu::select(&[])?[0])?;
        let mut input = device.alloc_addressable(COUNT)?;
        let mut sums = device.alloc_addressable(COUNT)?;
        input.copy_from_host(&[mine; COUNT])?;
        sums.copy_from_host(&[0.0; COUNT])?;

        println!("This MPI is GPU-aware: {}", mpi_is_gpu_aware());
        sum::over_ranks(world, &input, &mut sums)?;

        let mut sums = sums.copy_to_host()?;
        sums.sort_by(f32::total_cmp);
        println!("Rank {}: the sums run from {} to {}", world.rank(), sums[0], sums[COUNT - 1]);
        Ok(())
    })
}

/// Calls `MPIX_Query_rocm_support`. For NVIDIA's GPUs it is `MPIX_Query_cuda_support`.
/// Not every MPI has it, so it is looked up and not linked.
fn mpi_is_gpu_aware() -> bool {
    unsafe extern "C" {
        fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn() -> c_int>;
    }
    // SAFETY: a null library means all that are loaded, and this function is `int (void)`.
    let query = unsafe { dlsym(ptr::null_mut(), c"MPIX_Query_rocm_support".as_ptr()) };
    query.is_some_and(|query| query() != 0)
}
