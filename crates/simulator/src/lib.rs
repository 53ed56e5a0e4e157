//! A GPU played by the CPU.

mod api;
mod kernel;
mod runtime;
