//! Which node a rank is on, and which ranks share that node.

use mpi::{datatype::PartitionMut, traits::*};

use crate::World;

/// The name of this rank's machine: `MPI_Get_processor_name`.
pub fn host() -> String {
    mpi::environment::processor_name().unwrap_or_else(|_| "an unnamed host".into())
}

/// The ranks on this rank's machine: `MPI_Comm_split_type`. A rank's number among them is its
/// local rank. It is a collective.
pub fn node(world: &World) -> World {
    world.split_shared(world.rank())
}

/// Every rank's `text`, in rank order: `MPI_Allgatherv`. It is a collective.
pub fn gather_text(ranks: &World, text: &str) -> Vec<String> {
    // An empty slice has the address 1, which Open MPI mistakes for `MPI_IN_PLACE`. So add a byte.
    let text = format!("{text}\0");
    let mut lengths = vec![0; ranks.size() as usize];
    ranks.all_gather_into(&(text.len() as i32), &mut lengths[..]);
    let starts: Vec<i32> = lengths
        .iter()
        .scan(0, |next, length| Some(std::mem::replace(next, *next + length)))
        .collect();

    let mut bytes = vec![0_u8; lengths.iter().sum::<i32>() as usize];
    let mut parts = PartitionMut::new(&mut bytes[..], &lengths[..], &starts[..]);
    ranks.all_gather_varcount_into(text.as_bytes(), &mut parts);
    let texts = starts
        .iter()
        .zip(&lengths)
        .map(|(&start, &length)| &bytes[start as usize..][..length as usize - 1]);
    texts.map(|text| String::from_utf8_lossy(text).into_owned()).collect()
}
