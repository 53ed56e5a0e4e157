//! Content hashes, for cache keys and for telling whether a file has changed.
//!
//! A digest is the first half of a SHA-256, in hexadecimal. That is long enough that no student
//! can construct an answer with the digest of another.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use hmac_sha256::Hash;
use serde::Serialize;

pub(crate) fn of_bytes(bytes: &[u8]) -> String {
    hexadecimal(Hash::hash(bytes))
}

/// The digest of a value's JSON.
pub(crate) fn of(value: &impl Serialize) -> String {
    of_bytes(&serde_json::to_vec(value).unwrap_or_default())
}

/// `None` unless `path` is a readable regular file. A device or a pipe may never end.
pub(crate) fn of_file(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    of_stream(&mut io::sink(), |output| io::copy(&mut file, output).map(drop)).ok()
}

/// The digest of all that `write` writes, which is passed on to `output`.
pub(crate) fn of_stream(
    output: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<String> {
    let mut hashing = Hashing { hash: Hash::new(), output };
    write(&mut hashing)?;
    Ok(hexadecimal(hashing.hash.finalize()))
}

struct Hashing<'a> {
    hash: Hash,
    output: &'a mut dyn Write,
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.output.write(bytes)?;
        self.hash.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

fn hexadecimal(hash: [u8; 32]) -> String {
    hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
