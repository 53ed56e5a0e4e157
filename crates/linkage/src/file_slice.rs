//! Buffered random access to a range of a file.

use std::{
    fs::File,
    io::{self, BufRead, Read, Seek, SeekFrom},
    ops::Range,
    os::unix::fs::FileExt,
};

const BLOCK: usize = 4096;

/// A buffered reader of one byte range of a file.
///
/// The parsers jump between small headers. A seek here makes no system call and keeps the buffer.
/// Unlike with `mmap`, memory use does not grow with the size of the file.
pub(crate) struct FileSlice<'file> {
    file: &'file File,
    part: Range<u64>,
    position: u64,
    block: Vec<u8>,
    block_position: u64,
}

impl<'file> FileSlice<'file> {
    pub(crate) fn new(file: &'file File, part: Range<u64>) -> Self {
        Self { file, part, position: 0, block: Vec::new(), block_position: 0 }
    }

    fn len(&self) -> u64 {
        self.part.end - self.part.start
    }
}

impl BufRead for FileSlice<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let left = self.len().saturating_sub(self.position);
        if left == 0 {
            return Ok(&[]);
        }
        let buffered = self.block_position..self.block_position + self.block.len() as u64;
        if !buffered.contains(&self.position) {
            // Unlike `resize`, this is fast in a build that is optimised little.
            self.block = vec![0; left.min(BLOCK as u64) as usize];
            self.block_position = self.position;
            let offset = self.part.start + self.position;
            self.file.read_exact_at(&mut self.block, offset)?;
        }
        Ok(&self.block[(self.position - self.block_position) as usize..])
    }

    fn consume(&mut self, count: usize) {
        self.position += count as u64;
    }
}

impl Read for FileSlice<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

impl Seek for FileSlice<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.len().checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
