//! The GPU code that compilers embed in a file, and the GPUs on which it runs.

mod arch;
mod bundle;
mod fatbin;

use std::{
    collections::BTreeSet,
    io::{self, BufRead, Read, Seek},
};

pub(crate) use arch::GpuCode;
pub use arch::{Gpu, Gpus};

const CUDA_SECTION: &str = ".nv_fatbin";
pub(crate) const SECTIONS: [&str; 2] = [CUDA_SECTION, ".hip_fatbin"];

/// Lists the GPU code in one of the [`SECTIONS`]. It reads only the containers' headers.
pub(crate) fn read_section(
    name: &str,
    mut section: impl BufRead + Seek,
) -> io::Result<BTreeSet<GpuCode>> {
    let size = section.seek(io::SeekFrom::End(0))?;
    section.rewind()?;
    let mut code = BTreeSet::new();
    // The linker concatenates one container per source file, with zero padding between them.
    while skip_padding(&mut section)? {
        let start = section.stream_position()?;
        let length = match name {
            CUDA_SECTION => fatbin::read(&mut section, &mut code)?,
            _ => bundle::read(&mut section, &mut code)?,
        };
        if length > size - start {
            return Err(corrupt("a container runs past the end"));
        }
        section.seek(io::SeekFrom::Start(start + length))?;
    }
    Ok(code)
}

/// Skips zero bytes, and returns whether any data follows them.
fn skip_padding(section: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = section.fill_buf()?;
        let (zeros, all) = (buffer.iter().take_while(|&&byte| byte == 0).count(), buffer.len());
        section.consume(zeros);
        if zeros < all || all == 0 {
            return Ok(all != 0);
        }
    }
}

fn bytes<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    match from.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(corrupt("a header is truncated"))
        }
        result => result.map(|()| bytes),
    }
}

/// Reads a little-endian number of `N` bytes.
fn number<const N: usize>(from: &mut impl Read) -> io::Result<u64> {
    let mut wide = [0; 8];
    wide[..N].copy_from_slice(&bytes::<N>(from)?);
    Ok(u64::from_le_bytes(wide))
}

fn corrupt(why: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.into())
}

#[cfg(test)]
fn names_in(section: &str, bytes: &[u8]) -> Result<Vec<String>, String> {
    let code = read_section(section, io::Cursor::new(bytes)).map_err(|error| error.to_string())?;
    Ok(code.iter().map(GpuCode::to_string).collect())
}
