//! Raw bindings to RCCL, generated from the installed header. `build.rs` lists the calls.
//!
//! RCCL uses NCCL's names, so on HIP's NVIDIA platform the same bindings come from `nccl.h`.
//! No published crate binds RCCL, so the course has its own.

#![cfg(feature = "bindings")]
#![allow(
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    reason = "generated code"
)]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
