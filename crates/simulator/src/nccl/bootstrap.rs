//! How the ranks of a new communicator find each other.
//!
//! As in NCCL, `ncclGetUniqueId` starts a *root* thread, and the id is its address. Each rank checks
//! in there, gets everyone's details back, and then connects to the other ranks.

use std::{
    env,
    io::{self, ErrorKind},
    os::unix::net::{UnixListener, UnixStream},
    thread,
    time::Duration,
};

use super::{
    deadlock::LONG_WAIT,
    error::{Error, Result, Status},
    link, log,
    socket::{Address, accept, hash, read_words, write_words},
};
use crate::runtime::THREAD_NAME;

/// `NCCL_SPLIT_NOCOLOR`: the colour of a rank that joins no communicator.
pub(super) const NO_COLOR: i32 = -1;

/// What a rank tells the others about itself.
#[derive(Clone, Copy)]
pub(super) struct Details {
    /// Its rank and the number of ranks at the root. In a split, these are the parent's.
    rank: usize,
    size: usize,
    bus_id: usize,
    /// The ranks of one colour form a communicator, in the order of their keys.
    color: i32,
    key: i32,
    host: usize,
    address: Address,
}

impl Details {
    const WORDS: usize = 7;

    pub(super) fn new(rank: usize, size: usize, bus_id: usize) -> Self {
        let host = hash(env::var("NCCL_HOSTID").unwrap_or_else(|_| log::host_name()));
        Self { rank, size, bus_id, color: 0, key: 0, host, address: Address::random() }
    }

    pub(super) fn in_split(self, color: i32, key: i32) -> Self {
        Self { color, key, ..self }
    }

    fn to_words(self) -> [usize; Self::WORDS] {
        let Self { rank, size, bus_id, color, key, host, address } = self;
        [rank, size, bus_id, color as usize, key as usize, host, address.0]
    }

    fn read(socket: &UnixStream) -> io::Result<Self> {
        let [rank, size, bus_id, color, key, host, address] = read_words(socket)?;
        let (color, key, address) = (color as i32, key as i32, Address(address));
        Ok(Self { rank, size, bus_id, color, key, host, address })
    }
}

/// Connects to the root of a split, which the first rank to get here starts.
pub(super) fn connect_or_start_root(address: Address) -> io::Result<UnixStream> {
    loop {
        match start_root(address).or_else(ignore_in_use).and_then(|()| address.connect()) {
            // Another rank has bound the address, and is about to listen.
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => thread::yield_now(),
            outcome => return outcome,
        }
    }
}

fn ignore_in_use(error: io::Error) -> io::Result<()> {
    if error.kind() == ErrorKind::AddrInUse { Ok(()) } else { Err(error) }
}

pub(super) fn start_root(address: Address) -> io::Result<()> {
    let listener = address.listen()?;
    thread::Builder::new().name(THREAD_NAME.into()).spawn(move || serve(listener))?;
    Ok(())
}

/// Sends all ranks the details of all, or at once those of two that contradict each other.
fn serve(listener: UnixListener) -> io::Result<()> {
    let (mut sockets, mut ranks) = (Vec::new(), Vec::<Details>::new());
    while ranks.first().is_none_or(|first| ranks.len() < first.size) {
        let (socket, is_local) = accept(&listener)?;
        ranks.push(Details::read(&socket)?);
        sockets.push((socket, is_local));
        if contradiction(&ranks).is_some() {
            break;
        }
    }
    drop(listener);
    // This process may exit as soon as its own rank has the answer.
    sockets.sort_by_key(|&(_, is_local)| is_local);
    let mut answer = vec![ranks.len()];
    answer.extend(ranks.into_iter().flat_map(Details::to_words));
    for (socket, _) in sockets {
        // If this rank has exited, the others find out when they connect to it.
        let _ = write_words(&socket, &answer);
    }
    Ok(())
}

/// How the last rank to check in contradicts an earlier one.
fn contradiction(ranks: &[Details]) -> Option<String> {
    let (&Details { rank, size, .. }, earlier) = ranks.split_last()?;
    let first = earlier.first()?;
    if first.size != size {
        let (other, expected) = (first.rank, first.size);
        return Some(format!(
            "rank {other} passed nranks {expected}, and rank {rank} passed {size}"
        ));
    }
    let is_taken = earlier.iter().any(|other| other.rank == rank);
    is_taken.then(|| format!("rank {rank} of {size} ranks has already checked in"))
}

/// A rank's number in its new communicator, and its socket to each rank but itself.
pub(super) type Connections = (usize, Vec<Option<UnixStream>>);

/// Checks in at `root`, and connects to the ranks of the same colour.
pub(super) fn join(root: UnixStream, own: Details) -> Result<Option<Connections>> {
    let listener = own.address.listen()?;
    let mut ranks = check_in(root, own).map_err(peer_is_gone)?;
    if let Some(reason) = contradiction(&ranks) {
        return Err(Status::InvalidUsage.explain(format!("Bootstrap Root : {reason}")));
    }
    ranks.retain(|other| other.color == own.color && own.color != NO_COLOR);
    ranks.sort_by_key(|other| (other.key, other.rank));
    let Some(rank) = ranks.iter().position(|other| other.rank == own.rank) else { return Ok(None) };
    refuse_shared_gpu(&ranks, rank)?;
    Ok(Some((rank, connect(&listener, &ranks, rank).map_err(peer_is_gone)?)))
}

fn check_in(root: UnixStream, own: Details) -> io::Result<Vec<Details>> {
    write_words(&root, &own.to_words())?;
    root.set_read_timeout(Some(LONG_WAIT))?;
    let mut count = read_words(&root);
    root.set_read_timeout(None)?;
    if count.as_ref().is_err_and(link::is_temporary) {
        log::note(&format!(
            "rank {} has waited {LONG_WAIT:?} for the others of {} ranks to join its communicator, \
             and goes on waiting. All must pass the same unique id, and a thread that \
             makes several of the calls must put them between ncclGroupStart and ncclGroupEnd.",
            own.rank, own.size
        ));
        count = read_words(&root);
    }
    let [count] = count?;
    (0..count).map(|_| Details::read(&root)).collect()
}

/// Every rank fails, and each names the rank that it shares with if it has one.
fn refuse_shared_gpu(ranks: &[Details], own: usize) -> Result {
    for rank in [own].into_iter().chain(0..ranks.len()) {
        let Details { host, bus_id, .. } = ranks[rank];
        let shares = |&other: &usize| (ranks[other].host, ranks[other].bus_id) == (host, bus_id);
        if let Some(other) = (0..ranks.len()).filter(shares).find(|&other| other != rank) {
            return Err(Status::InvalidUsage.warn(format!(
                "Duplicate GPU detected : rank {rank} and rank {other} both on CUDA device {bus_id:x}"
            )));
        }
    }
    Ok(())
}

/// Connects to each lower rank, and accepts each higher one.
fn connect(
    listener: &UnixListener,
    ranks: &[Details],
    own: usize,
) -> io::Result<Vec<Option<UnixStream>>> {
    let mut sockets: Vec<_> = ranks.iter().map(|_| None).collect();
    for lower in 0..own {
        write_words(sockets[lower].insert(ranks[lower].address.connect()?), &[own])?;
    }
    listener.set_nonblocking(true)?;
    while let Some(missing) = (own + 1..ranks.len()).find(|&higher| sockets[higher].is_none()) {
        match accept(listener) {
            Ok((socket, _)) => {
                let [higher] = read_words(&socket)?;
                write_words(&socket, &[own])?;
                *sockets.get_mut(higher).ok_or(ErrorKind::InvalidData)? = Some(socket);
            }
            // A rank listens until it has our answer, so its address is free only if it has exited.
            Err(error)
                if link::is_temporary(&error) && ranks[missing].address.listen().is_err() =>
            {
                thread::sleep(Duration::from_millis(1));
            }
            Err(error) => return Err(error),
        }
    }
    for socket in sockets[..own].iter().flatten() {
        read_words::<1>(socket)?;
    }
    sockets.iter().flatten().try_for_each(|socket| socket.set_nonblocking(true))?;
    Ok(sockets)
}

fn peer_is_gone(error: io::Error) -> Error {
    use ErrorKind::*;
    match error.kind() {
        BrokenPipe | ConnectionRefused | ConnectionReset | UnexpectedEof | WouldBlock => {
            Status::RemoteError
                .explain("another rank exited or failed while the communicator was set up".into())
        }
        _ => error.into(),
    }
}
