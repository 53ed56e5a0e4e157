//! What the reaper tells the caller over their socket.

use std::{
    io::{Read, Write},
    os::unix::{net::UnixStream, process::ExitStatusExt},
    process::ExitStatus,
    time::Duration,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    /// The job has been suspended, because the caller was.
    Suspended,
    /// The job runs again, after a pause of this length.
    Resumed(Duration),
    /// The command has ended. Processes that it started may still run.
    Exited(ExitStatus),
}

impl Report {
    /// Writes a tag byte and a number. If the caller has died, nobody needs them.
    pub(crate) fn send(self, mut socket: &UnixStream) {
        let (tag, number) = match self {
            Self::Suspended => (b'S', 0),
            Self::Resumed(pause) => (b'R', pause.as_millis() as u64),
            Self::Exited(status) => (b'E', status.into_raw() as u64),
        };
        let mut bytes = [tag; 9];
        bytes[1..].copy_from_slice(&number.to_ne_bytes());
        let _ = socket.write_all(&bytes);
    }

    /// The next report, or `None` once the reaper has exited.
    pub(crate) fn receive(mut socket: &UnixStream) -> Option<Self> {
        let mut bytes = [0; 9];
        socket.read_exact(&mut bytes).ok()?;
        let [tag, number @ ..] = bytes;
        let number = u64::from_ne_bytes(number);
        match tag {
            b'S' => Some(Self::Suspended),
            b'R' => Some(Self::Resumed(Duration::from_millis(number))),
            b'E' => Some(Self::Exited(ExitStatus::from_raw(number as i32))),
            _ => None,
        }
    }
}
