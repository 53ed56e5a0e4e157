//! Queries an MPI library. Only calls without handles are used, as their ABI is the same in every MPI.

use std::{
    ffi::{c_int, c_void},
    path::Path,
    ptr::null_mut,
};

use causes::{Failure, Result};

use super::{
    MpiAnswer,
    library::{Library, text},
};

const QUERIES: [&str; 3] =
    ["MPIX_Query_cuda_support", "MPIX_Query_rocm_support", "MPIX_Query_hip_support"];

/// The largest `MPI_MAX_LIBRARY_VERSION_STRING` of any MPI, which is MPICH's.
const BANNER_BYTES: usize = 8192;

pub(super) fn query(name: &Path, start: bool) -> Result<Option<MpiAnswer>> {
    let Some(library) = Library::open(name)? else { return Ok(None) };
    let mut banner = [0; BANNER_BYTES];
    // SAFETY: `(char *version, int *length)`, and the standard allows it before `MPI_Init`.
    let version: extern "C" fn(&mut [u8; BANNER_BYTES], &mut c_int) -> c_int =
        unsafe { library.function("MPI_Get_library_version")? };
    version(&mut banner, &mut 0);

    let known: Vec<&str> = QUERIES.into_iter().filter(|query| library.has(query)).collect();
    let queries =
        if start && !known.is_empty() { gpu_support(&library, &known)? } else { Vec::new() };
    Ok(Some(MpiAnswer { file: library.file_of("MPI_Init"), banner: text(&banner), queries }))
}

/// Calls the queries after `MPI_Init`, because that is when an MPI looks for GPUs.
fn gpu_support(library: &Library, queries: &[&str]) -> Result<Vec<(String, bool)>> {
    // SAFETY: `(int *argc, char ***argv)`, and both may be null.
    let init: extern "C" fn(*mut c_void, *mut c_void) -> c_int =
        unsafe { library.function("MPI_Init")? };
    let code = init(null_mut(), null_mut());
    if code != 0 {
        return Err(Failure::new(format!("MPI_Init gave error {code}")));
    }
    // SAFETY: the queries and `MPI_Finalize` are all `int (void)`.
    let call =
        |name| unsafe { library.function::<extern "C" fn() -> c_int>(name).map(|call| call()) };
    let answers = queries.iter().map(|&query| Ok((query.into(), call(query)? != 0))).collect();
    call("MPI_Finalize")?;
    answers
}
