use crate::{Scalar, backend, buffer::as_bytes};

/// Device code, embedded in the binary by [`include_kernels!`](crate::include_kernels).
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
    pub(crate) function: backend::Function,
}

/// How many threads run a kernel: `<<<blocks, threads>>>` in C++. OpenCL calls a block a work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The number of blocks.
    pub blocks: u32,
    /// The threads in each.
    pub threads: u32,
}

/// A kernel's argument: a buffer or a number, with `.into()`.
pub struct Arg<'a>(pub(crate) Value<'a>);

pub(crate) enum Value<'a> {
    Memory(&'a backend::Memory),
    Bytes(Vec<u8>),
}

impl<T: Scalar> From<T> for Arg<'_> {
    fn from(number: T) -> Self {
        Self(Value::Bytes(as_bytes(&[number]).into()))
    }
}
