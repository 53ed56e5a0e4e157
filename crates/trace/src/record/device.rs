//! Decodes the entries of the wrappers of CUDA, HIP, OpenCL and NCCL.

use super::entry::Decoder;

#[derive(Default)]
pub(super) struct DeviceDecoder {}

impl Decoder for DeviceDecoder {}
