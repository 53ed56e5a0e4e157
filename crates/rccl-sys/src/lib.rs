//! Raw bindings to RCCL, generated from the installed header. `build.rs` lists the calls.
//!
//! No `rccl-sys` or `nccl-rs` is published, so the course has its own.

#![cfg(feature = "bindings")]
#![allow(
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    reason = "generated code"
)]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
