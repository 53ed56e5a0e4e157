//! Works out which implementation an installed MPI is.
//!
//! No single sign is enough. The `mpi.h` of Cray MPICH and of MVAPICH 4 claims to be plain MPICH,
//! and several implementations call their library `libmpi.so.12`.

use std::{fs, path::Path};

use crate::{
    Env, MpiKind,
    search::{macro_value, version_from_macros},
};

const UNKNOWN_VERSION: &str = "unknown";

/// The macros that name a derivative of MPICH. Each derivative also defines `MPICH_VERSION`.
const VERSION_MACROS: [(&str, MpiKind); 4] = [
    ("CRAY_MPICH_VERSION", MpiKind::CrayMpich),
    ("MVAPICH_VERSION", MpiKind::Mvapich),
    ("MVAPICH2_VERSION", MpiKind::Mvapich),
    ("I_MPI_VERSION", MpiKind::IntelMpi),
];

/// Text from each library's `MPI_Get_library_version`. MPICH is last, as its derivatives may also
/// contain its text.
const BANNERS: [(&str, MpiKind); 5] = [
    ("Open MPI v", MpiKind::OpenMpi),
    ("CRAY MPICH", MpiKind::CrayMpich),
    ("MVAPICH", MpiKind::Mvapich),
    ("Intel(R) MPI Library", MpiKind::IntelMpi),
    ("MPICH Version", MpiKind::Mpich),
];

/// Cray builds its MPICH once for each compiler, and names the library after that compiler.
const CRAY_COMPILERS: [&str; 6] = ["cray", "gnu", "amd", "aocc", "intel", "nvidia"];

/// The kind and version of the MPI with this `mpi.h` and this library.
///
/// Every build and launch calls this, so it reads the library, which may be 40 MB, only if no other
/// sign names an MPI.
pub(crate) fn installation(env: &Env, mpi_h: &Path, library: Option<&Path>) -> (MpiKind, String) {
    let read = |file: &Path| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into();
    let headers: [String; 2] = [read(mpi_h), read(&mpi_h.with_file_name("cray_version.h"))];
    let headers = headers.join("\n");

    let open_mpi = ["OMPI_MAJOR_VERSION", "OMPI_MINOR_VERSION", "OMPI_RELEASE_VERSION"];
    if let Some(version) = version_from_macros(&headers, &open_mpi) {
        return (MpiKind::OpenMpi, version);
    }
    for (name, kind) in VERSION_MACROS {
        if let Some(version) = macro_value(&headers, name) {
            return (kind, version.into());
        }
    }

    let is_cray_module = is_in_cray_module(env, mpi_h);
    let has_cray_name = library.map(MpiKind::of_library_name) == Some(MpiKind::CrayMpich);
    if is_cray_module || has_cray_name {
        // MPICH_VERSION is that of the MPICH which Cray started from, so it would mislead.
        let version = env.get("CRAY_MPICH_VERSION").filter(|_| is_cray_module);
        return (MpiKind::CrayMpich, version.unwrap_or(UNKNOWN_VERSION).into());
    }
    match macro_value(&headers, "MPICH_VERSION") {
        // MVAPICH 4 puts its own version in MPICH's macro.
        Some(version) if has_mvapich_package(mpi_h) => (MpiKind::Mvapich, version.into()),
        Some(version) => (MpiKind::Mpich, version.into()),
        None => (library.map_or(MpiKind::Other, MpiKind::of_library), UNKNOWN_VERSION.into()),
    }
}

/// Whether `file` belongs to the loaded cray-mpich module. `CRAY_MPICH_DIR` alone does not show
/// that, because people also set it to point the `mpi` crate at another MPICH.
fn is_in_cray_module(env: &Env, file: &Path) -> bool {
    let root = env.path("CRAY_MPICH_ROOTDIR").and_then(|root| fs::canonicalize(root).ok());
    root.is_some_and(|root| file.starts_with(root))
}

/// Whether MVAPICH's pkg-config file is installed under the same prefix as `mpi_h`.
fn has_mvapich_package(mpi_h: &Path) -> bool {
    let prefix = mpi_h.ancestors().nth(2).unwrap_or(mpi_h);
    ["lib", "lib64"].iter().any(|lib| prefix.join(lib).join("pkgconfig/mvapich.pc").is_file())
}

impl MpiKind {
    /// Identifies an MPI's shared library by the version string inside it. If the file is missing
    /// or has no known version string, its name decides.
    pub fn of_library(library: &Path) -> Self {
        let by_name = Self::of_library_name(library);
        if by_name == Self::CrayMpich {
            return by_name;
        }
        let bytes = fs::read(library).unwrap_or_default();
        let by_banner = BANNERS.into_iter().find(|(banner, _)| contains(&bytes, banner));
        by_banner.map_or(by_name, |(_, kind)| kind)
    }

    /// The MPI that a library's file name suggests. Only Cray's names, such as
    /// `libmpi_gnu_123.so.12`, are proof.
    fn of_library_name(library: &Path) -> Self {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        let parts: Vec<&str> = name.split(['_', '.']).collect();
        match parts[..] {
            ["libmpi" | "libmpich", compiler, ..] if CRAY_COMPILERS.contains(&compiler) => {
                Self::CrayMpich
            }
            ["libmpi", "so", "40", ..] => Self::OpenMpi,
            ["libmpi" | "libmpich", "so", "12", ..] => Self::Mpich,
            _ => Self::Other,
        }
    }
}

/// Searches with the C library, because build scripts compile this crate without optimisation.
fn contains(bytes: &[u8], text: &str) -> bool {
    // SAFETY: each pointer is valid for the length passed with it, and `memmem` only reads.
    let found = unsafe {
        libc::memmem(bytes.as_ptr().cast(), bytes.len(), text.as_ptr().cast(), text.len())
    };
    !found.is_null()
}
