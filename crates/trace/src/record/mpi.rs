//! Decodes the entries of MPI's wrappers.

use super::entry::Decoder;

#[derive(Default)]
pub(super) struct MpiDecoder {}

impl Decoder for MpiDecoder {}
