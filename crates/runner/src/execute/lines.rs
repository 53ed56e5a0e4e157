//! Cuts a stream of bytes at its line ends.

use std::mem;

/// A longer line is given out in parts, so that binary output cannot fill the memory.
const MAX_LINE: usize = 64 << 10;

#[derive(Default)]
pub(super) struct LineBuffer {
    unfinished: Vec<u8>,
}

impl LineBuffer {
    /// Adds `bytes`, and returns the lines that are now complete, as one block.
    pub(super) fn push(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.unfinished.extend_from_slice(bytes);
        let end = match memchr::memrchr(b'\n', &self.unfinished) {
            Some(newline) => newline + 1,
            None if self.unfinished.len() > MAX_LINE => self.unfinished.len(),
            None => 0,
        };
        let rest = self.unfinished.split_off(end);
        mem::replace(&mut self.unfinished, rest)
    }

    pub(super) fn take_rest(&mut self) -> Vec<u8> {
        mem::take(&mut self.unfinished)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_come_out_and_no_byte_is_lost() {
        let mut buffer = LineBuffer::default();
        assert_eq!(buffer.push(b"one\ntw"), b"one\n");
        assert_eq!(buffer.push(b"o"), b"");
        assert_eq!(buffer.push(b"\nthree\nfo"), b"two\nthree\n");
        assert_eq!(buffer.take_rest(), b"fo");
        assert_eq!(buffer.push(&[0; MAX_LINE + 1]).len(), MAX_LINE + 1);
    }
}
