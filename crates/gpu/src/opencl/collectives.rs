//! An allreduce for OpenCL, which has no NCCL. Each member's values are copied to the host and
//! passed to the others, and every device adds them up in the same order with a kernel.
//!
//! It keeps NCCL's rules: a member waits for the others to call, and when the call returns the
//! sum has only been queued.

use std::sync::{Arc, mpsc};

use causes::{Context as _, Failure, Result};

use super::{Function, Memory};
use crate::{
    Arg, Device, Image,
    collectives::group::{Call, Operation},
    kernel::Value,
};

const ADD: Image =
    Image { name: "add.cl", code: include_bytes!("../../kernels/add.cl"), archs: "", built_by: "" };

pub(crate) const VENDOR_LIBRARY: Option<&str> = None;

pub(crate) fn library() -> String {
    "the course's own OpenCL allreduce (kernels, and copies through the host)".into()
}

type Values = Arc<Vec<u8>>;

/// How a member reaches the others.
enum Transport {
    /// In one process: a channel to each member, and one from each, itself included.
    Channels { to: Vec<mpsc::Sender<Values>>, from: Vec<mpsc::Receiver<Values>> },
    #[cfg(feature = "collectives-mpi")]
    Mpi,
}

pub(crate) struct Member {
    transport: Transport,
    add: Function,
}

/// Makes the calls of one group. Every call sends before any waits to receive, so one thread can
/// drive several members.
pub(crate) fn run(calls: &[Call<'_>]) -> Result {
    let mut sent = Vec::new();
    for &Call { member, device, operation } in calls {
        match operation {
            #[cfg(feature = "collectives-mpi")]
            Operation::InitRank { ranks, id, rank } => over_mpi::join(*ranks, id, *rank)?,
            Operation::AllReduce { input, output, count } => {
                sent.push((member, device, member.send(input, *count)?, output));
            }
        }
    }
    sent.iter()
        .try_for_each(|(member, device, own, output)| member.receive_and_add(device, own, output))
}

impl Member {
    fn new(device: &Device, transport: Transport) -> Result<Self> {
        Ok(Self { transport, add: device.kernel(&ADD, "add")?.function })
    }

    pub(crate) fn init_all(devices: &[Device]) -> Result<Vec<Self>> {
        let mut senders = vec![Vec::new(); devices.len()];
        let mut receivers = Vec::new();
        for _ in devices {
            let connect = |to: &mut Vec<_>| {
                let (sender, receiver) = mpsc::channel();
                to.push(sender);
                receiver
            };
            receivers.push(senders.iter_mut().map(connect).collect());
        }
        let transports =
            senders.into_iter().zip(receivers).map(|(to, from)| Transport::Channels { to, from });
        devices
            .iter()
            .zip(transports)
            .map(|(device, transport)| Self::new(device, transport))
            .collect()
    }

    #[cfg(feature = "collectives-mpi")]
    pub(crate) fn before_init(device: &Device) -> Result<Self> {
        Self::new(device, Transport::Mpi)
    }

    pub(crate) fn destroy(self) -> Result {
        Ok(())
    }

    fn send(&self, input: &Memory, count: usize) -> Result<Values> {
        let mut bytes = vec![0; count * size_of::<f32>()];
        input.read(&mut bytes)?;
        let values = Arc::new(bytes);
        match &self.transport {
            Transport::Channels { to, .. } => {
                to.iter()
                    .try_for_each(|member| member.send(values.clone()))
                    .context("allreduce: a member has left")?;
            }
            // A broadcast sends and receives in one call.
            #[cfg(feature = "collectives-mpi")]
            Transport::Mpi => {}
        }
        Ok(values)
    }

    fn receive_and_add(&self, device: &Device, own: &[u8], output: &Memory) -> Result {
        let add = |member: usize, values: &[u8]| {
            if values.len() != own.len() {
                return Err(Failure::new("allreduce: the members' buffers differ in length"));
            }
            let term = Memory::holding(&device.context, values)?;
            let args = [
                Arg(Value::Memory(output, device)),
                Arg(Value::Memory(&term, device)),
                i32::from(member == 0).into(),
            ];
            // SAFETY: these are the parameters of `add`, and both buffers hold a float for each thread.
            unsafe { self.add.enqueue(&device.context, own.len() / size_of::<f32>(), None, &args) }
        };
        match &self.transport {
            Transport::Channels { from, .. } => {
                from.iter().enumerate().try_for_each(|(member, channel)| {
                    add(member, &channel.recv().context("allreduce: a member has left")?)
                })
            }
            #[cfg(feature = "collectives-mpi")]
            Transport::Mpi => over_mpi::for_each_rank(own, add),
        }
    }
}

#[cfg(feature = "collectives-mpi")]
mod over_mpi {
    use causes::{Failure, Result};
    use mpi::{Threading, environment, topology::SimpleCommunicator, traits::*};

    /// `MPI_COMM_WORLD`, if this thread may call MPI now.
    fn world() -> Result<SimpleCommunicator> {
        if !environment::is_initialized() || environment::is_finalized() {
            let failure = Failure::new("OpenCL's collectives use MPI, which is not running");
            return Err(failure.fix("use the communicator inside `ranks::run`"));
        }
        let mut is_main = 0;
        // SAFETY: it writes one int, and any thread may call it.
        unsafe { mpi::ffi::MPI_Is_thread_main(&mut is_main) };
        if is_main == 0 && environment::threading_support() != Threading::Multiple {
            return Err(Failure::new(
                "OpenCL's collectives use MPI, which this thread may not call",
            )
            .fix("use the communicator on the thread that started MPI")
            .fix("start MPI with MPI_THREAD_MULTIPLE"));
        }
        Ok(SimpleCommunicator::world())
    }

    /// MPI has already connected the ranks, so this only checks what NCCL would need.
    pub(super) fn join(ranks: i32, id: &[u8; 128], rank: i32) -> Result {
        let world = world()?;
        if (ranks, rank) != (world.size(), world.rank()) {
            return Err(Failure::new(format!(
                "init_rank: it was given rank {rank} of {ranks}, but this is MPI's rank {} of {}",
                world.rank(),
                world.size()
            )));
        }
        let mut first_id = *id;
        world.process_at_rank(0).broadcast_into(&mut first_id[..]);
        if first_id != *id || *id == [0; 128] {
            // NCCL would wait at the wrong address, or fail to connect to it.
            let failure = Failure::new("init_rank: this rank's id is not one that rank 0 made");
            return Err(failure.fix("call `unique_id` on one rank, and broadcast the result"));
        }
        Ok(())
    }

    /// Has each rank broadcast its `own` values in turn, and passes them to `add`.
    pub(super) fn for_each_rank(own: &[u8], add: impl Fn(usize, &[u8]) -> Result) -> Result {
        let world = world()?;
        (0..world.size()).try_for_each(|rank| {
            let mut values = own.to_vec();
            world.process_at_rank(rank).broadcast_into(&mut values[..]);
            add(rank as usize, &values)
        })
    }
}

#[cfg(feature = "collectives-mpi")]
pub(crate) fn unique_id() -> Result<[u8; 128]> {
    use std::io::Read;

    let mut id = [0; 128];
    std::fs::File::open("/dev/urandom")
        .and_then(|mut random| random.read_exact(&mut id))
        .context("unique_id")?;
    Ok(id)
}
