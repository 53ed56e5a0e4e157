//! A connection to one rank, which carries frames and never blocks.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Read},
    mem,
    ops::Range,
    os::{fd::AsRawFd, unix::net::UnixStream},
    sync::Arc,
};

pub(super) const WORD: usize = size_of::<usize>();

/// A few numbers, and any amount of data. On the socket, the lengths of both come first.
pub(super) struct Frame {
    pub words: Vec<usize>,
    pub data: Vec<u8>,
}

/// A part of some bytes that several links may be sending.
pub(super) type Slice = (Arc<Vec<u8>>, Range<usize>);

pub(super) fn to_bytes(words: &[usize]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

pub(super) fn to_words(bytes: &[u8]) -> Vec<usize> {
    bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect()
}

/// Like `write`, but a closed socket gives an error. A SIGPIPE would end the program.
pub(super) fn write(socket: &UnixStream, bytes: &[u8]) -> io::Result<usize> {
    // SAFETY: it reads only `bytes`.
    let written = unsafe {
        libc::send(socket.as_raw_fd(), bytes.as_ptr().cast(), bytes.len(), libc::MSG_NOSIGNAL)
    };
    usize::try_from(written).map_err(|_| io::Error::last_os_error())
}

pub(super) struct Link {
    /// `None` once either side has closed it.
    socket: Option<UnixStream>,
    unsent: VecDeque<Slice>,
    /// The lengths, words and data of the frame that is arriving, as far as they have begun to.
    arriving: Vec<Vec<u8>>,
    /// How much of the last of those is filled.
    filled: usize,
}

impl Link {
    /// A rank has no socket to itself.
    pub(super) fn new(socket: Option<UnixStream>) -> Self {
        Self { socket, unsent: VecDeque::new(), arriving: vec![vec![0; 2 * WORD]], filled: 0 }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.socket.is_none()
    }

    pub(super) fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub(super) fn close(&mut self) {
        *self = Self::new(None);
    }

    pub(super) fn send(&mut self, words: &[usize], data: Slice) {
        let head = to_bytes(&[&[words.len() * WORD, data.1.len()], words].concat());
        let length = head.len();
        self.unsent.push_back((Arc::new(head), 0..length));
        if !data.1.is_empty() {
            self.unsent.push_back(data);
        }
    }

    /// Writes what the socket will take. Returns whether it took anything.
    pub(super) fn flush(&mut self) -> bool {
        let mut moved = false;
        while let Some((bytes, range)) = self.unsent.front_mut() {
            match self.socket.as_ref().map(|socket| write(socket, &bytes[range.clone()])) {
                Some(Ok(written)) => range.start += written,
                Some(Err(error)) if is_temporary(&error) => break,
                // The peer has gone, but what it sent before may still be there to read.
                _ => range.start = range.end,
            }
            if range.start == range.end {
                self.unsent.pop_front();
            }
            moved = true;
        }
        moved
    }

    /// Reads what has arrived, and hands over each whole frame. Returns whether it read anything.
    pub(super) fn receive(&mut self, mut deliver: impl FnMut(Frame)) -> bool {
        let mut moved = false;
        while let (Some(socket), Some(part)) = (&mut self.socket, self.arriving.last_mut()) {
            if self.filled == part.len() {
                self.next_part().map(&mut deliver);
                continue;
            }
            match socket.read(&mut part[self.filled..]) {
                Ok(read @ 1..) => self.filled += read,
                Err(error) if is_temporary(&error) => break,
                _ => self.close(),
            }
            moved = true;
        }
        moved
    }

    fn next_part(&mut self) -> Option<Frame> {
        self.filled = 0;
        if let Some(&length) = to_words(&self.arriving[0]).get(self.arriving.len() - 1) {
            self.arriving.push(vec![0; length]);
            return None;
        }
        let frame =
            Frame { words: to_words(&self.arriving[1]), data: mem::take(&mut self.arriving[2]) };
        self.arriving.truncate(1);
        Some(frame)
    }
}

pub(super) fn is_temporary(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_arrive_whole_and_in_order_even_after_the_sender_has_gone() {
        let (left, right) = UnixStream::pair().unwrap();
        let [mut sender, mut receiver] = [left, right].map(|socket| {
            socket.set_nonblocking(true).unwrap();
            Link::new(Some(socket))
        });
        let data = Arc::new((0..3_000_000).map(|index| (index % 251) as u8).collect::<Vec<_>>());
        let sent = [(vec![1, 2], 0..0), (vec![], 5..data.len()), (vec![usize::MAX], 7..8)];
        for (words, range) in &sent {
            sender.send(words, (data.clone(), range.clone()));
        }
        let mut frames = Vec::new();
        while sender.has_unsent() {
            receiver.receive(|frame| frames.push(frame));
            sender.flush();
        }
        drop(sender);
        receiver.receive(|frame| frames.push(frame));

        assert!(receiver.is_closed());
        assert_eq!(frames.len(), sent.len());
        for (frame, (words, range)) in frames.iter().zip(sent) {
            assert!(frame.words == words && frame.data == data[range]);
        }
    }
}
