//! Compiles HIP and CUDA source for the simulator.

fn main() {}
