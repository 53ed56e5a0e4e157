//! One collective, send or receive: the bytes that it sends to each rank, and those that it gets.

use std::{ops::Range, slice, sync::Arc};

use super::{
    link::Slice,
    signature::{Kind, Signature},
};
use crate::runtime::Buffer;

/// What a call sends to one rank from its input, and where it puts that rank's bytes in its output.
/// Ranks exchange a message even if both are empty, which shows whether their calls fit.
pub(super) struct Exchange {
    pub peer: usize,
    pub send: Range<usize>,
    pub receive: Range<usize>,
}

/// The exchanges of `rank` among `size` ranks. Those of `ncclAllToAllv` are in its arguments.
pub(super) fn exchanges(signature: &Signature, rank: usize, size: usize) -> Vec<Exchange> {
    let (bytes, root) = (signature.bytes(), signature.root);
    // A count that overflows gives a buffer that no allocation holds.
    let block = |index: usize| bytes.saturating_mul(index)..bytes.saturating_mul(index + 1);
    let block_if = |condition, index| if condition { block(index) } else { 0..0 };
    let exchange = |peer| {
        let (send, receive) = match signature.kind {
            Kind::AllReduce => (block(0), block(0)),
            Kind::Reduce => (block_if(peer == root, 0), block_if(rank == root, 0)),
            Kind::ReduceScatter => (block(peer), block(0)),
            Kind::Broadcast => (block_if(rank == root, 0), block_if(peer == root, 0)),
            Kind::AllGather => (block(0), block(peer)),
            Kind::Gather => (block_if(peer == root, 0), block_if(rank == root, peer)),
            Kind::Scatter => (block_if(rank == root, peer), block_if(peer == root, 0)),
            Kind::AlltoAll | Kind::AllToAllv => (block(peer), block(peer)),
            Kind::Send => (block(0), 0..0),
            Kind::Recv => (0..0, block(0)),
        };
        Exchange { peer, send, receive }
    };
    match signature.kind {
        Kind::Send | Kind::Recv => vec![exchange(root)],
        _ => (0..size).map(exchange).collect(),
    }
}

/// The factor of a `PreMulSum`.
#[derive(Clone)]
pub(super) enum Scalar {
    Host(Vec<u8>),
    /// It is read when the reduction runs.
    Device(Buffer),
}

pub(super) struct Call {
    pub signature: Signature,
    pub exchanges: Vec<Exchange>,
    /// A buffer that this rank does not use is `None`.
    pub input: Option<Buffer>,
    pub output: Option<Buffer>,
    pub scalar: Option<Scalar>,
    /// Why the GPU cannot reach a buffer. NCCL checks nothing, so this shows when the call runs.
    pub fault: Option<String>,
}

fn read(buffer: &Buffer) -> Vec<u8> {
    // SAFETY: a `Buffer` keeps its bytes mapped, and no kernel runs while a collective is polled.
    unsafe { slice::from_raw_parts(buffer.as_ptr(), buffer.len()) }.to_vec()
}

impl Call {
    /// The data to send in each exchange. It is a copy, so the call may be in place.
    pub(super) fn outgoing(&self) -> impl Iterator<Item = (usize, Slice)> {
        let mut data = self.input.as_ref().map(read).unwrap_or_default();
        match &self.scalar {
            Some(Scalar::Host(scalar)) => self.signature.data_type.scale(&mut data, scalar),
            Some(Scalar::Device(scalar)) => {
                self.signature.data_type.scale(&mut data, &read(scalar))
            }
            None => {}
        }
        let data = Arc::new(data);
        self.exchanges.iter().map(move |each| (each.peer, (data.clone(), each.send.clone())))
    }

    /// Writes the output, given the data received in each exchange.
    pub(super) fn finish(&self, received: &[&[u8]]) {
        let Some(buffer) = &self.output else { return };
        // SAFETY: as in `read`, and `received` holds copies.
        let output = unsafe { slice::from_raw_parts_mut(buffer.as_ptr(), buffer.len()) };
        if self.signature.kind.reduces() {
            return self.signature.data_type.reduce(self.signature.op, received, output);
        }
        for (exchange, data) in self.exchanges.iter().zip(received) {
            output[exchange.receive.clone()].copy_from_slice(data);
        }
    }
}
