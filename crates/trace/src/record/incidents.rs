//! Decodes the entries of the signal handlers.

use super::entry::Decoder;

#[derive(Default)]
pub(super) struct IncidentDecoder {}

impl Decoder for IncidentDecoder {}
