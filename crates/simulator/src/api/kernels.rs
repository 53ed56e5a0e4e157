//! Launches, kernels' attributes and occupancy.

use super::{pointers::Out, report, require};
use crate::runtime::{Arguments, Configuration, Error, Handle, Result, Session, this_thread};

/// C's `dim3`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Dim3([u32; 3]);

type Pointers = *const *const u8;

/// The numbers of `CUfunction_attribute`, which HIP and `cudaFuncSetAttribute` share.
const MAX_THREADS: u32 = 0;
const STATIC_SHARED_BYTES: u32 = 1;
const CONSTANT_BYTES: u32 = 2;
const LOCAL_BYTES: u32 = 3;
const REGISTERS: u32 = 4;
const PTX_VERSION: u32 = 5;
const BINARY_VERSION: u32 = 6;
const CACHE_MODE: u32 = 7;
const MAX_DYNAMIC_SHARED_BYTES: u32 = 8;
const SHARED_CARVEOUT: u32 = 9;

/// `cudaFuncAttributes`, by the attributes in [`CUDA_FIELDS`].
#[repr(C)]
struct CudaAttributes([usize; 3], [i32; 7], [i32; 22]);
const CUDA_FIELDS: [u32; 7] = [
    MAX_THREADS,
    REGISTERS,
    PTX_VERSION,
    BINARY_VERSION,
    CACHE_MODE,
    MAX_DYNAMIC_SHARED_BYTES,
    SHARED_CARVEOUT,
];

/// `hipFuncAttributes`, whose fields are in alphabetical order.
#[repr(C)]
struct HipAttributes([i32; 2], [usize; 2], [i32; 5], usize);
const HIP_FIELDS: [u32; 5] =
    [MAX_DYNAMIC_SHARED_BYTES, MAX_THREADS, REGISTERS, SHARED_CARVEOUT, PTX_VERSION];

/// A function that gives each of a kernel's attributes by its number.
fn attributes(session: &mut Session, function: usize) -> Result<impl Fn(u32) -> i32> {
    let function = session.current_function(function)?;
    Ok(|attribute| match attribute {
        MAX_THREADS => function.max_threads() as i32,
        STATIC_SHARED_BYTES => function.kernel.static_shared_bytes() as i32,
        PTX_VERSION | BINARY_VERSION => function.version as i32,
        MAX_DYNAMIC_SHARED_BYTES => function.max_dynamic_shared_bytes as i32,
        SHARED_CARVEOUT => -1,
        // Code for a CPU has no count of registers, or of local or constant bytes.
        _ => 0,
    })
}

/// Finds the packed arguments in a launch's `extra`: pairs of a tag and a value, up to an end mark.
///
/// # Safety
/// `extra` must be such a list.
unsafe fn packed_arguments<'a>(mut extra: *const usize) -> Result<&'a [u8]> {
    const BUFFER: usize = 1;
    const SIZE: usize = 2;
    let (mut buffer, mut size) = (std::ptr::null::<u8>(), None);
    // SAFETY: the caller guarantees it. The size's value is a pointer to the size.
    unsafe {
        while let tag @ (BUFFER | SIZE) = *extra {
            let value = *extra.add(1);
            if tag == BUFFER {
                buffer = value as _;
            } else {
                size = (value as *const usize).as_ref();
            }
            extra = extra.add(2);
        }
        let &size = size.filter(|_| !buffer.is_null()).ok_or(Error::InvalidValue)?;
        Ok(std::slice::from_raw_parts(buffer, size))
    }
}

fn configuration(grid: Dim3, block: Dim3, shared_bytes: usize, stream: Handle) -> Configuration {
    Configuration { grid: grid.0, block: block.0, dynamic_shared_bytes: shared_bytes, stream }
}

export_plain! {
    // For `kernel<<<…>>>(…)`, clang calls this and then the kernel's stub, which pops and launches.
    fn __hipPushCallConfiguration (_, grid: Dim3, block: Dim3, shared: usize, stream: Handle) -> i32 {
        this_thread(|thread| thread.configurations.push(configuration(grid, block, shared, stream)));
        0
    }

    fn __hipPopCallConfiguration (
        api, grid: Out<Dim3>, block: Out<Dim3>, shared: Out<usize>, stream: Out<Handle>
    ) -> i32 {
        // A stub that is called with no `<<<…>>>` gets an empty grid, which its launch refuses.
        let empty = configuration(Dim3([0; 3]), Dim3([0; 3]), 0, 0);
        let pushed = this_thread(|thread| thread.configurations.pop()).unwrap_or(empty);
        let sizes = grid.set(Dim3(pushed.grid)).and(block.set(Dim3(pushed.block)));
        report(api, sizes.and(shared.set(pushed.dynamic_shared_bytes)).and(stream.set(pushed.stream)))
    }
}

export! {
    fn hipLaunchKernel | cudaLaunchKernel (
        session, kernel: usize, grid: Dim3, block: Dim3, arguments: Pointers, shared: usize,
        stream: Handle
    ) {
        let launch = configuration(grid, block, shared, stream);
        // SAFETY: the C caller passes the kernel's arguments.
        unsafe { session.launch(kernel, launch, Arguments::Pointers(arguments)) }
    }

    // HIP's size of shared memory has 32 bits, and no size that fits a GPU needs more.
    fn hipLaunchCooperativeKernel | cudaLaunchCooperativeKernel (
        session, kernel: usize, grid: Dim3, block: Dim3, arguments: Pointers, shared: u32,
        stream: Handle
    ) {
        let launch = configuration(grid, block, shared as usize, stream);
        session.check_cooperative(kernel, launch)?;
        // SAFETY: the C caller passes the kernel's arguments.
        unsafe { session.launch(kernel, launch, Arguments::Pointers(arguments)) }
    }

    fn hipModuleLaunchKernel | cuLaunchKernel (
        session, kernel: Handle, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32,
        block_z: u32, shared: u32, stream: Handle, pointers: Pointers, extra: *const usize
    ) {
        let (grid, block) = (Dim3([grid_x, grid_y, grid_z]), Dim3([block_x, block_y, block_z]));
        let launch = configuration(grid, block, shared as usize, stream);
        require(pointers.is_null() || extra.is_null())?;
        // SAFETY: the C caller passes the kernel's arguments in one of the two ways.
        unsafe {
            let arguments = if extra.is_null() {
                Arguments::Pointers(pointers)
            } else {
                Arguments::Packed(packed_arguments(extra)?)
            };
            session.launch(kernel, launch, arguments)
        }
    }

    fn hipFuncGetAttribute | cuFuncGetAttribute (
        session, value: Out<i32>, attribute: u32, kernel: Handle
    ) {
        require(attribute <= SHARED_CARVEOUT)?;
        value.set(attributes(session, kernel)?(attribute))
    }

    fn cudaFuncGetAttributes (session, out: Out<CudaAttributes>, kernel: usize) {
        let get = attributes(session, kernel)?;
        let sizes = [STATIC_SHARED_BYTES, CONSTANT_BYTES, LOCAL_BYTES].map(|size| get(size) as _);
        out.set(CudaAttributes(sizes, CUDA_FIELDS.map(get), [0; _]))
    }

    fn hipFuncGetAttributes (session, out: Out<HipAttributes>, kernel: usize) {
        let get = attributes(session, kernel)?;
        out.set(HipAttributes(
            [BINARY_VERSION, CACHE_MODE].map(&get),
            [CONSTANT_BYTES, LOCAL_BYTES].map(|size| get(size) as usize),
            HIP_FIELDS.map(&get),
            get(STATIC_SHARED_BYTES) as usize,
        ))
    }

    fn hipFuncSetAttribute | cudaFuncSetAttribute | cuFuncSetAttribute (
        session, kernel: usize, attribute: u32, value: i32
    ) {
        match (attribute, value) {
            (MAX_DYNAMIC_SHARED_BYTES, 0..) => session.set_max_dynamic_shared(kernel, value as usize),
            (SHARED_CARVEOUT, -1..=100) => session.current_function(kernel).map(drop),
            _ => Err(Error::InvalidValue),
        }
    }

    fn hipFuncSetCacheConfig | cudaFuncSetCacheConfig | cuFuncSetCacheConfig (
        session, kernel: usize, preference: u32
    ) {
        session.current_function(kernel).and(require(preference <= 3))
    }

    fn hipOccupancyMaxActiveBlocksPerMultiprocessor
        | hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
        | cudaOccupancyMaxActiveBlocksPerMultiprocessor
        | cuOccupancyMaxActiveBlocksPerMultiprocessor (
        session, blocks: Out<u32>, kernel: usize, threads: u32, shared: usize
    ) {
        blocks.set(session.resident_blocks(kernel, threads, shared)?)
    }

    // NVIDIA's header computes this itself. Ours calls here, as HIP's does.
    fn hipOccupancyMaxPotentialBlockSize | hipModuleOccupancyMaxPotentialBlockSize
        | cudaOccupancyMaxPotentialBlockSize (
        session, blocks: Out<u32>, threads: Out<u32>, kernel: usize, shared: usize, limit: u32
    ) {
        let best = session.best_occupancy(kernel, limit, &|_| shared)?;
        blocks.set(best.0).and(threads.set(best.1))
    }

    fn cuOccupancyMaxPotentialBlockSize (
        session, blocks: Out<u32>, threads: Out<u32>, kernel: Handle,
        shared_for: Option<extern "C" fn(threads: u32) -> usize>, shared: usize, limit: u32
    ) {
        let shared = |threads| shared_for.map_or(shared, |shared_for| shared_for(threads));
        let best = session.best_occupancy(kernel, limit, &shared)?;
        blocks.set(best.0).and(threads.set(best.1))
    }
}
