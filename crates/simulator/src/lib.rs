//! A GPU played by the CPU.

mod kernel;
