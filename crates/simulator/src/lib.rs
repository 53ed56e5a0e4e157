//! A GPU played by the CPU: the runtimes of HIP, CUDA and NCCL, as one shared library.
//!
//! `simulator-compiler` compiles a program's kernels for the CPU, against the headers in `include`.
//! The libraries that it names after the vendors', such as `libcudart.so`, only jump into this one.
//!
//! | Module | Does |
//! |---|---|
//! | [`api`] | The vendors' C calls, each exported as `simulated_NAME` |
//! | [`runtime`] | Devices, memory, streams and the queue of work, alike for both vendors |
//! | [`kernel`] | Runs a launch, and checks what its threads do |
//! | [`nccl`] | Collectives, within a process and between ranks |
//! | [`backing`] | Lets the stand-in for Cray's MPI reach device memory |
//!
//! It is as strict as a GPU in two ways that shape all of it. A device address is mapped with no
//! access, so the host faults on it, and its bytes lie in a second mapping, the *backing*. And
//! queued work runs only when something waits for it, so a missing synchronisation always shows.

mod api;
mod backing;
mod kernel;
mod nccl;
mod runtime;
