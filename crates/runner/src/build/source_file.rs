//! Reads one source file of the user's, to learn its language and the libraries that it uses.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};
use toolkits::Backend;

use super::{BackendChoice, HostLanguage};
use crate::Requirements;

/// Includes come at the top, so a larger file is compiled with only this much of it searched.
const MAX_SEARCHED: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Host(HostLanguage),
    Cuda,
    Hip,
}

const EXTENSIONS: [(Language, &[&str]); 5] = [
    (Language::Host(HostLanguage::C), &["c"]),
    (Language::Host(HostLanguage::Cxx), &["cpp", "cc", "cxx", "C"]),
    (Language::Host(HostLanguage::Fortran), &["f90", "F90", "f95", "f03", "f08", "f", "F"]),
    (Language::Cuda, &["cu"]),
    (Language::Hip, &["hip"]),
];

/// A library that a source file's includes, `use` statements or directives call for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Library {
    Mpi,
    OpenMp,
    OpenCl,
    CudaRuntime,
    CudaDriver,
    Hip,
    Collectives,
}

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(super) language: Language,
    libraries: BTreeSet<Library>,
}

impl SourceFile {
    /// Returns `None` if the extension is not that of a source file.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let known = EXTENSIONS.iter().find(|(_, names)| names.contains(&&*extension));
        let Some(&(mut language, _)) = known else { return Ok(None) };

        let (mut libraries, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![path.to_owned()];
        while let Some(file) = pending.pop() {
            for line in read_start(&file)?.lines() {
                libraries.extend(library_of(line));
                // The user's own headers may be where the libraries are included.
                let header = included(line)
                    .and_then(|name| fs::canonicalize(file.parent()?.join(name)).ok());
                pending.extend(
                    header.filter(|header| header.is_file() && seen.insert(header.clone())),
                );
            }
        }
        // HIP source is often kept in .cpp or .cu files.
        if libraries.contains(&Library::Hip)
            && matches!(language, Language::Host(HostLanguage::Cxx) | Language::Cuda)
        {
            language = Language::Hip;
        }
        Ok(Some(Self { path: path.into(), language, libraries }))
    }

    /// The extensions that [`read`](Self::read) knows, for a message.
    pub(crate) fn extensions() -> String {
        let all = EXTENSIONS.iter().flat_map(|(_, names)| *names);
        all.map(|name| format!(".{name}")).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn uses(&self, library: Library) -> bool {
        self.libraries.contains(&library)
    }

    /// The source decides its backend, whatever GPU this machine has.
    pub(crate) fn backend(&self) -> Option<BackendChoice> {
        let calls_cuda = self.uses(Library::CudaRuntime) || self.uses(Library::CudaDriver);
        let (backend, reason) = match self.language {
            Language::Cuda => (Backend::Cuda, "is CUDA source"),
            Language::Hip => (Backend::Hip, "is HIP source"),
            Language::Host(_) if calls_cuda => (Backend::Cuda, "includes CUDA's headers"),
            Language::Host(_) if self.uses(Library::OpenCl) => {
                (Backend::OpenCl, "includes OpenCL's headers")
            }
            Language::Host(_) => return None,
        };
        Some(BackendChoice { backend, reason: format!("{} {reason}", files::name_of(&self.path)) })
    }

    pub(crate) fn requirements(&self) -> Requirements {
        Requirements {
            mpi: self.uses(Library::Mpi),
            backend: self.backend().map(|choice| choice.backend),
            collectives: self.uses(Library::Collectives),
            opencl_headers: true,
            ..Requirements::default()
        }
    }
}

fn read_start(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_SEARCHED).read_to_end(&mut bytes)).map_err(
        |error| {
            Failure::usage(format!("cannot read {}: {error}", path.display()))
                .fix("check its permissions")
        },
    )?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
}

/// The file that a C `#include` or a Fortran `include` names.
fn included(line: &str) -> Option<&str> {
    let line = line.trim_start().trim_start_matches('#').trim_start();
    let rest = line.get(7..).filter(|_| line[..7].eq_ignore_ascii_case("include"))?;
    rest.trim_start().strip_prefix(['<', '"', '\''])?.split(['>', '"', '\'']).next()
}

fn library_of(line: &str) -> Option<Library> {
    if let Some(header) = included(line) {
        return match header {
            "mpi.h" | "mpif.h" => Some(Library::Mpi),
            "omp.h" => Some(Library::OpenMp),
            "cuda.h" => Some(Library::CudaDriver),
            "cuda_runtime.h" | "cuda_runtime_api.h" => Some(Library::CudaRuntime),
            "nccl.h" | "rccl.h" | "rccl/rccl.h" => Some(Library::Collectives),
            _ if header.starts_with("CL/") => Some(Library::OpenCl),
            _ if header.starts_with("hip/") => Some(Library::Hip),
            _ => None,
        };
    }
    let line = line.to_lowercase();
    let mut words = line.split([' ', '\t', ',', ':', ';', '#']).filter(|word| !word.is_empty());
    match (words.next()?, words.next().and_then(|word| word.split('!').next())) {
        ("use", Some("mpi" | "mpi_f08")) => Some(Library::Mpi),
        ("use", Some("omp_lib")) | ("pragma", Some("omp")) | ("!$omp" | "c$omp", _) => {
            Some(Library::OpenMp)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn libraries_are_recognised_as_people_write_them() {
        for line in [
            "#include <mpi.h>",
            " # include\"mpi.h\" // MPI",
            "USE MPI",
            "  use :: mpi_f08, only: x",
            "use mpi! all",
            "INCLUDE 'mpif.h'",
        ] {
            assert_eq!(library_of(line), Some(Library::Mpi), "{line}");
        }
        for line in
            ["// #include <mpi.h>", "! use mpi", "use mpi_helpers", "#include \"my_mpi.h\"", ""]
        {
            assert_eq!(library_of(line), None, "{line}");
        }
        assert_eq!(library_of("  #pragma omp parallel for"), Some(Library::OpenMp));
    }

    #[test]
    fn the_user_s_own_headers_are_followed_even_in_a_circle() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &[u8]| fs::write(folder.path().join(name), text).unwrap();
        write("a.cpp", b"\xef\xbb\xbf#include \"b.h\"\r\n// caf\xe9\r\n");
        write("b.h", b"#include \"b.h\"\n#include <mpi.h>\n#include <hip/hip_runtime.h>\n");
        let file = SourceFile::read(&folder.path().join("a.cpp")).unwrap().unwrap();
        assert_eq!((file.language, file.uses(Library::Mpi)), (Language::Hip, true));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_include_gives_its_name_and_other_text_none(name in "[a-zé/.]{1,9}", space in "[ \t]{0,3}", other in "[^iI]{0,12}") {
            let line = format!("{space}#{space}include{space}<{name}>{other}");
            prop_assert_eq!(included(&line), Some(name.as_str()));
            prop_assert_eq!(included(&other), None);
        }
    }
}
