//! The tests that need MPICH, Fortran, Python or a file system of their own.

mod full_disk;
mod python_frames;
#[path = "../support/mod.rs"]
mod support;
