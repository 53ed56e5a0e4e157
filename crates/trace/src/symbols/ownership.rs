//! Tells the user's own code from the libraries that lie between it and a recorded call.

use std::path::Path;

use super::{Location, SourceFrame};

/// The first word of the names of system, MPI, GPU and language libraries, after `lib`.
const LIBRARIES: &str = "amdhip amdocl asan bootcamp c cuda cudart cxx dl fabric flang gcc gfortran \
    gomp hsa ifcore iomp m mpi mpich mpichcxx mpichfort mpicxx mpifort nccl nvf nvidia omp open \
    OpenCL pmix pocl pthread python rccl std stdc tsan ucc ucp ucs uct";

/// Where packages install libraries, headers and the sources of Rust's crates.
const INSTALLED_MODULES: &[&str] = &["/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/", "/opt/cray/"];
const INSTALLED_SOURCES: &[&str] = &["/usr/include/", "/usr/lib/", "/rustc/", "/opt/rocm"];
const LIBRARY_SOURCES: &[&str] = &[
    "/registry/src/",
    "/rustlib/src/",
    "/include/c++/",
    "/include/hip/",
    "/include/crt/",
    "/include/cub/",
    "/include/thrust/",
    "/include/cccl/",
    "/include/cuda_runtime",
    "/include/CL/",
    "/include/simulator/",
    "/boost/mpi/",
    "/ompi/mpi/cxx/",
    "/mpicxx.h",
    ".cudafe1.stub.c",
    // The course's own crates, which a project from `new` has too.
    "crates/gpu/src/",
    "crates/ranks/src/",
];

/// Crates and C++ namespaces.
const NAMESPACES: &[&str] = &[
    "alloc", "core", "cub", "cudarc", "cudart", "gpu", "MPI", "mpi", "ocl", "ocl_core", "ranks",
    "std", "thrust",
];

/// Functions that the compiler adds, or that CUDA's static runtime brings into the executable.
const GENERATED_PREFIXES: &[&str] =
    &["__cuda", "libcudart_static", "__libc_", "__rust", "__wrapper__device_stub"];
const LAUNCH_STUB: &str = "__device_stub__";

/// Whether this executable or shared library is somebody else's.
pub(super) fn is_library(path: &Path) -> bool {
    let (text, name) = (path.to_string_lossy(), files::name_of(path));
    let is_listed = |name: &str| {
        let word = name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        LIBRARIES.split_whitespace().any(|library| library == word)
    };
    INSTALLED_MODULES.iter().any(|folder| text.starts_with(folder))
        || is_python_library(&text)
        || name.strip_prefix("lib").is_some_and(is_listed)
        || ["mca_", "ld-linux", "linux-vdso", "python3"].iter().any(|start| name.starts_with(start))
}

/// Whether this file is part of Python, or of an installed package.
pub(super) fn is_python_library(path: &str) -> bool {
    path.starts_with("<frozen ") || path.contains("/lib/python3") || path.contains("-packages/")
}

/// Whether this is a library's code that was compiled or linked into the user's executable.
pub(super) fn is_library_code(location: &Location) -> bool {
    let is_library_file = |file: &str| {
        INSTALLED_SOURCES.iter().any(|folder| file.starts_with(folder))
            || LIBRARY_SOURCES.iter().any(|part| file.contains(part))
    };
    let function = location.function.as_deref().unwrap_or_default();
    if function.contains(LAUNCH_STUB) {
        return true;
    }
    match &location.file {
        Some(file) => is_library_file(file),
        // A user may well have a namespace `gpu`, so names count only when there is no file.
        None => is_library_function(function),
    }
}

fn is_library_function(name: &str) -> bool {
    // Rust writes a trait's method as `<Type as Trait>::method`.
    let namespace = name.trim_start_matches(['<', '&']).split_once("::").map(|(first, _)| first);
    let is_cuda_call = |rest: &str| rest.starts_with(|c: char| c.is_ascii_uppercase());
    name == "_start"
        || namespace.is_some_and(|namespace| NAMESPACES.contains(&namespace))
        || GENERATED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.trim_start_matches("cudaError ").strip_prefix("cuda").is_some_and(is_cuda_call)
}

/// nvcc gives each kernel a host function of the same name and line, which only calls the launch
/// stub. The line that matters is that of its caller.
pub(super) fn disown_kernel_proxies(frames: &mut [SourceFrame]) {
    let mut stub = None;
    for frame in frames {
        let function = frame.location.function.as_deref().unwrap_or_default();
        if function.starts_with(LAUNCH_STUB) {
            stub = Some(function.to_owned());
        } else if frame.is_own
            && let Some(stub) = stub.take()
        {
            // The stub's name holds the kernel's, mangled with its length in front.
            let qualified = function.split(['(', '<']).next().unwrap_or_default();
            let name = qualified.rsplit([':', ' ']).next().unwrap_or_default();
            frame.is_own = !stub.contains(&format!("{}{name}", name.len()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_library_is_told_from_an_installed_one() {
        for own in
            ["/home/me/heat", "/home/me/lib/libmesh.so", "/scratch/libcomm.so.1", "/u/mpi_heat"]
        {
            assert!(!is_library(own.as_ref()), "{own}");
        }
        for other in [
            "/usr/lib/x86_64-linux-gnu/libhwloc.so.15",
            "/sw/ompi/lib/libmpi_mpifh.so.40",
            "/sw/ompi/lib/libopen-pal.so.40",
            "/sw/ompi/lib/openmpi/mca_pml_ob1.so",
            "/sw/rocm/lib/libamdhip64.so.6",
            "/sw/gcc/lib64/libstdc++.so.6",
            "/home/me/venv/bin/python3.11",
            "/home/me/venv/lib64/python3.11/site-packages/mpi4py/MPI.so",
        ] {
            assert!(is_library(other.as_ref()), "{other}");
        }
    }

    #[test]
    fn a_name_counts_only_when_there_is_no_file() {
        let is_library = |file: Option<&str>, function: &str| {
            let (file, function) = (file.map(Into::into), Some(function.into()));
            is_library_code(&Location { file, line: None, function })
        };
        assert!(is_library(None, "<mpi::request::Request as core::ops::Drop>::drop"));
        assert!(is_library(None, "cudaMemcpy"));
        assert!(is_library(Some("/home/me/heat.hip"), "__device_stub__jacobi(float*)"));
        assert!(!is_library(None, "cuda_setup"));
        assert!(!is_library(Some("/home/me/gpu.cpp"), "gpu::exchange()"));
    }

    #[test]
    fn the_function_that_launches_a_kernel_is_found_with_or_without_nvccs_proxy() {
        let first_own = |functions: &[&str]| {
            let frame = |function: &&str| {
                let location =
                    Location { function: Some(function.to_string()), ..Location::default() };
                SourceFrame { is_own: !is_library_code(&location), location, module: None }
            };
            let mut frames: Vec<_> = functions.iter().map(frame).collect();
            disown_kernel_proxies(&mut frames);
            frames.into_iter().find(|frame| frame.is_own).unwrap().location.function.unwrap()
        };
        let stub = "__device_stub__Z6jacobiIfEvPT_(float*)";
        assert_eq!(first_own(&[stub, "void jacobi<float>(float*)", "solve()"]), "solve()");
        assert_eq!(first_own(&[stub, "solve()", "main"]), "solve()");
    }
}
