//! A GPU played by the CPU.

mod api;
mod backing;
mod kernel;
mod nccl;
mod runtime;
