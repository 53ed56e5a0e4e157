//! Raw bindings to HIP, generated from the installed headers. `build.rs` lists the calls.
//!
//! They replace the `hip-rs` crate, which can neither load a module nor launch a kernel.

#![cfg(feature = "bindings")]
#![allow(
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    reason = "generated code"
)]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));

/// Whether `HIP_PLATFORM=nvidia` made these calls run on CUDA.
pub const ON_NVIDIA: bool = matches!(env!("HIP_VENDOR").as_bytes(), b"NVIDIA");
