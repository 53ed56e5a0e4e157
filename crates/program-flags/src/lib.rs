//! The flags that a program of the course declares in its `program.toml`.
//!
//! Two parsers come from that one declaration. The program's `build.rs` calls [`generate_args`],
//! which writes its `Args` struct. The command builds the same parser when it runs, so that it can
//! list the flags in `--help`, and refuse a wrong one before it builds or queues anything.
//!
//! ```
//! let flags = program_flags::parse(r#"
//!     [[flag]]
//!     name = "count"
//!     help = "How many floats to sum"
//!     value = "integer"
//!     default = 1000
//! "#)?;
//! assert_eq!(flags[0].name(), "count");
//! # causes::Result::Ok(())
//! ```

#[cfg(feature = "clap")]
mod command;
mod declaration;
mod generate;

#[cfg(feature = "clap")]
pub use command::device_ids;
pub use declaration::{Flag, parse};
pub use generate::generate_args;
