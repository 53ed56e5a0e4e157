//! Step 0: hello world, and what built it.

fn main() {
    println!("Hello, world");
    // `env!` reads a variable while compiling, not while running. build.rs set these.
    println!("  compiler: {}", env!("BUILT_COMPILER"));
    println!("  linker:   {}", env!("BUILT_LINKER"));
    println!("  target:   {}", env!("BUILT_TARGET"));
    println!("  profile:  {}", env!("BUILT_PROFILE"));
}
