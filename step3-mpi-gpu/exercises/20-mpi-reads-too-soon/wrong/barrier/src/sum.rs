use causes::Result;
use gpu::{Buffer, Device, Grid};
use mpi::{
    collective::SystemOperation,
    datatype::{DynBuffer, DynBufferMut},
    traits::{CommunicatorCollectives, Equivalence},
};
use ranks::World;

static KERNELS: gpu::Image = gpu::include_kernels!();

/// Fills an array with `value`, and leaves the sum of every rank's array in `output`.
pub fn over_ranks(world: &World, device: &Device, value: f32, output: &mut Buffer<f32>) -> Result {
    let mut input = device.alloc_addressable(output.count())?;
    input.copy_from_host(&vec![0.0_f32; output.count()])?;
    let fill = device.kernel(&KERNELS, "fill")?;
    let grid = Grid { blocks: input.count() as u32 / 256, threads: 256 };
    // SAFETY: `fill` takes an array and a float, and there is a value for every thread.
    unsafe { device.launch(&fill, grid, &[(&mut input).into(), value.into()])? };

    let (count, float) = (input.count() as i32, f32::equivalent_datatype());
    // SAFETY: each address has `count` floats behind it, and only MPI follows them.
    let (send, mut receive) = unsafe {
        (
            DynBuffer::from_raw(input.device_pointer()?, count, float),
            DynBufferMut::from_raw(output.device_pointer()?, count, float),
        )
    };
    world.barrier();
    world.all_reduce_into(&send, &mut receive, SystemOperation::sum());
    device.synchronize()
}
