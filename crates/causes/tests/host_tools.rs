//! Errors from this machine's own C compiler, linker, loader and MPI wrapper.

mod common;

use causes::Cause;
use common::assert_shows;

const FILES: &[(&str, &str)] = &[
    ("mpi.c", "#include <mpi.h>\nint main(void) { return MPI_Init(0, 0); }"),
    ("cuda.c", "int cudaFree(void *);\nint main(void) { return cudaFree(0); }"),
    ("kernel.c", "__global__ void fill(int *p) { *p = threadIdx.x; }"),
    ("empty.c", "int main(void) { return 0; }"),
    ("library.c", "int cudaFree(void *p) { return p != 0; }"),
];

#[test]
fn compiler_errors() {
    let no_include_path =
        "env -u CPATH -u C_INCLUDE_PATH cc -nostdinc -fdiagnostics-color=always -c mpi.c";
    assert_shows(FILES, no_include_path, Some(Cause::MpiHeaderMissing));
    assert_shows(FILES, "cc -c kernel.c", Some(Cause::GpuCodeInHostCompiler));
    assert_shows(FILES, "cc -E mpi.c -M -MG -o /dev/full", Some(Cause::DiskFull));
}

#[test]
fn linker_errors() {
    assert_shows(FILES, "mpicc -c mpi.c; cc mpi.o", Some(Cause::MpiNotLinked));
    assert_shows(FILES, "cc cuda.c", Some(Cause::GpuRuntimeNotLinked));
    assert_shows(FILES, "cc empty.c -lmpi_absent", Some(Cause::LinkLibraryNotFound));
}

#[test]
fn a_library_that_is_gone_at_run_time() {
    let script = "cc -shared -fPIC library.c -Wl,-soname,libcudart.so.99 -o built.so
        cc cuda.c built.so; ./a.out";
    assert_shows(FILES, script, Some(Cause::SharedLibraryNotFound));
}

#[test]
fn a_verbose_build_that_works_has_no_cause() {
    assert_shows(FILES, "mpicc -v -Wl,--verbose mpi.c", None);
}
