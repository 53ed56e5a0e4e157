//! Reads the parts of one record's file, which may be changing, cut short or made up.

use std::{
    fs::{File, OpenOptions},
    io::{self, BufReader, Read, Seek, SeekFrom},
    os::unix::fs::{FileExt, OpenOptionsExt},
    path::Path,
};

use bytemuck::{Pod, Zeroable};

use super::{
    entry::{Entry, rows},
    format::{Area, EntryHead, FORMAT, Header, MAGIC, MAX_ENTRY_BYTES, MAX_RANKS, UNKNOWN},
};

/// An open record. NFS shows another node's writes only to a file that is opened anew.
pub(super) struct RecordFile {
    file: File,
    pub(super) header: Header,
}

impl RecordFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Opening a FIFO would wait for ever, and a link could lead to any file of the reader's.
        let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW | libc::O_NOCTTY;
        let not_a_file = || io::Error::other("it is not a regular file");
        let file = match OpenOptions::new().read(true).custom_flags(flags).open(path) {
            Err(error) if error.raw_os_error() == Some(libc::ELOOP) => return Err(not_a_file()),
            opened => opened?,
        };
        if !file.metadata()?.is_file() {
            return Err(not_a_file());
        }
        let mut record = Self { file, header: Header::zeroed() };
        record.read_header()?;
        Ok(record)
    }

    pub(super) fn read_header(&mut self) -> io::Result<()> {
        let read = self.file.read_exact_at(bytemuck::bytes_of_mut(&mut self.header), 0);
        if self.header.magic == [0; 8] {
            return Err(io::Error::other("it is empty, as on a full disk"));
        }
        if self.header.magic != MAGIC {
            return Err(io::Error::other("it is not a record"));
        }
        read.map_err(|_| io::Error::other("it is cut short"))?;
        if self.header.format != FORMAT {
            let format = self.header.format;
            let why = format!("it has format {format}, and this release reads format {FORMAT}");
            return Err(io::Error::other(why));
        }
        let Header { rank, world_size, .. } = self.header;
        if world_size > MAX_RANKS || (MAX_RANKS..UNKNOWN).contains(&rank) {
            return Err(io::Error::other(format!("it is of a job with over {MAX_RANKS} ranks")));
        }
        Ok(())
    }

    pub(super) fn used(&self, area: Area) -> u64 {
        self.header.areas[area as usize].used.min(area.limit())
    }

    fn reader(&self, area: Area) -> io::Result<impl Read> {
        (&self.file).seek(SeekFrom::Start(self.header.areas[area as usize].offset))?;
        Ok((&self.file).take(self.used(area)))
    }

    fn bytes(&self, area: Area) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.used(area) as usize];
        self.file.read_exact_at(&mut bytes, self.header.areas[area as usize].offset)?;
        Ok(bytes)
    }

    pub(super) fn rows<T: Pod>(&self, area: Area) -> io::Result<Vec<T>> {
        Ok(rows(&self.bytes(area)?).collect())
    }

    /// The slots that are the same in two readings. A slot's sequence number changes with each use,
    /// so one that differs was being written, by a process that is making progress.
    pub(super) fn steady_slots<T: Pod>(&self, area: Area) -> io::Result<Vec<T>> {
        let (first, second) = (self.bytes(area)?, self.bytes(area)?);
        let pairs = first.chunks_exact(size_of::<T>()).zip(second.chunks_exact(size_of::<T>()));
        Ok(pairs.filter(|(a, b)| a == b).map(|(a, _)| bytemuck::pod_read_unaligned(a)).collect())
    }

    /// Visits an area's whole entries, until `visit` returns false.
    pub(super) fn visit(&self, area: Area, mut visit: impl FnMut(Entry) -> bool) -> io::Result<()> {
        let mut left = self.used(area);
        let mut input = BufReader::with_capacity(left.min(1 << 16) as usize, self.reader(area)?);
        let (mut head, mut bytes) = (EntryHead::zeroed(), Vec::new());
        while left >= size_of::<EntryHead>() as u64 {
            input.read_exact(bytemuck::bytes_of_mut(&mut head))?;
            let length = head.bytes as usize;
            if length > MAX_ENTRY_BYTES {
                return Err(io::ErrorKind::InvalidData.into());
            }
            let padded = length.next_multiple_of(8);
            let rest = left.checked_sub((size_of::<EntryHead>() + padded) as u64);
            // A thread has taken room for an entry here, and has not yet said how much.
            let (Some(rest), false) = (rest, head.kind == 0 && length == 0) else { break };
            left = rest;
            bytes.resize(padded, 0);
            input.read_exact(&mut bytes)?;
            let entry = Entry { kind: head.kind, is_cut: false, bytes: &bytes[..length] };
            if head.kind != 0 && !visit(entry) {
                break;
            }
        }
        Ok(())
    }
}
