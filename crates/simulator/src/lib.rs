//! A GPU played by the CPU.
