//! Device code, and what a launch takes: a kernel, a grid and arguments.

use crate::{Device, Scalar, backend, buffer::as_bytes};

/// Device code, embedded in the binary by [`include_kernels!`](crate::include_kernels).
///
/// You may also fill one in yourself: with a fatbin, a cubin or PTX for an NVIDIA GPU, an offload
/// bundle or a code object for an AMD GPU, or source for OpenCL.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The source file's name.
    pub name: &'static str,
    /// Machine code for CUDA and HIP; source for OpenCL.
    pub code: &'static [u8],
    /// The architectures that `code` is for. Empty for source.
    pub archs: &'static str,
    /// The command that compiled it. Empty for source.
    pub built_by: &'static str,
}

/// The [`Image`] that `build_support::compile_kernels` made in this package's `build.rs`.
#[macro_export]
macro_rules! include_kernels {
    () => {
        include!(concat!(env!("OUT_DIR"), "/kernels.rs"))
    };
}

/// A function that runs on a device.
pub struct Kernel {
    pub(crate) name: String,
    pub(crate) device: Device,
    pub(crate) function: backend::Function,
}

/// How many threads run a kernel: `<<<blocks, threads>>>` in C++. OpenCL calls a block a work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The number of blocks.
    pub blocks: u32,
    /// The number of threads in each block.
    pub threads: u32,
}

/// A kernel's argument. Make one from a number or a reference to a buffer, with `.into()`.
pub struct Arg<'a>(pub(crate) Value<'a>);

pub(crate) enum Value<'a> {
    Memory(&'a backend::Memory, &'a Device),
    Bytes(Vec<u8>),
}

impl<T: Scalar> From<T> for Arg<'_> {
    fn from(number: T) -> Self {
        Self(Value::Bytes(as_bytes(&[number]).into()))
    }
}
