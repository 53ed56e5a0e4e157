//! Abstract Unix sockets, and the few blocking reads and writes that set up a communicator.

use std::{
    hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState},
    io::{self, Read},
    os::{
        fd::AsRawFd,
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener, UnixStream},
    },
    process,
};

use super::link::{self, WORD};

/// Names a socket, and the communicator that is formed at a root.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Address(pub usize);

pub(super) fn hash(value: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as usize
}

impl Address {
    pub(super) fn random() -> Self {
        // A forked child has the same random state as its parent.
        Self(RandomState::new().hash_one(process::id()) as usize)
    }

    fn socket(self) -> io::Result<SocketAddr> {
        SocketAddr::from_abstract_name(format!("bootcamp-nccl-{:016x}", self.0))
    }

    pub(super) fn listen(self) -> io::Result<UnixListener> {
        UnixListener::bind_addr(&self.socket()?)
    }

    pub(super) fn connect(self) -> io::Result<UnixStream> {
        UnixStream::connect_addr(&self.socket()?)
    }
}

pub(super) fn read_words<const N: usize>(mut socket: &UnixStream) -> io::Result<[usize; N]> {
    let mut bytes = [[0; WORD]; N];
    socket.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(usize::from_ne_bytes))
}

/// A blocking socket takes them all in one write.
pub(super) fn write_words(socket: &UnixStream, words: &[usize]) -> io::Result<()> {
    link::write(socket, &link::to_bytes(words)).map(drop)
}

/// Accepts a connection from this user, as an abstract socket has no permissions to keep others
/// out. Also says whether it comes from this process.
pub(super) fn accept(listener: &UnixListener) -> io::Result<(UnixStream, bool)> {
    loop {
        let (socket, _) = listener.accept()?;
        let mut peer = libc::ucred { pid: 0, uid: libc::uid_t::MAX, gid: 0 };
        let mut length = size_of_val(&peer) as libc::socklen_t;
        // SAFETY: `getsockopt` writes at most `length` bytes to `peer`.
        let user = unsafe {
            let (descriptor, peer) = (socket.as_raw_fd(), (&raw mut peer).cast());
            libc::getsockopt(descriptor, libc::SOL_SOCKET, libc::SO_PEERCRED, peer, &mut length);
            libc::geteuid()
        };
        if peer.uid == user {
            return Ok((socket, peer.pid as u32 == process::id()));
        }
    }
}
