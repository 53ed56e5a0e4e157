//! Embeds the course's files, as they are on disk now, for `init` and `new` to write out. On a Cray,
//! it also keeps MPI out of the command.

use std::{env, error::Error, fs, path::PathBuf, process::Command};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    keep_cray_libraries_out();
    let (bytes, index) = course_files()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("course.bytes"), bytes)?;
    Ok(fs::write(out.join("course.rs"), format!("&[{index}]"))?)
}

/// Cray's `cc` links the libraries of the loaded modules, such as MPI's GTL, into every program.
/// The command must start where those are broken or absent.
fn keep_cray_libraries_out() {
    println!("cargo::rerun-if-env-changed=CRAYPE_VERSION");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let in_flags = flags.rsplit('\x1f').find_map(|flag| Some(flag.split_once("linker=")?.1.into()));
    let linker = in_flags.or(env::var("RUSTC_LINKER").ok()).unwrap_or("cc".into());
    // Only Cray's wrapper knows this option.
    let asked = Command::new(linker).arg("--cray-print-opts=cflags").output();
    if asked.is_ok_and(|output| output.status.success()) {
        println!("cargo::rustc-link-arg-bins=--cray-bypass-pkgconfig");
    }
}

/// The contents of all the files, one after another, and Rust source for an index into them.
#[cfg(feature = "embed")]
fn course_files() -> Result<(Vec<u8>, String)> {
    // The path is not made canonical. Cargo then notices when a handout shares a target directory
    // with its source, and builds again.
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    for part in contents::parts(&root)? {
        println!("cargo::rerun-if-changed={}", part.display());
    }
    let (mut bytes, mut index) = (Vec::new(), String::new());
    for file in contents::files(&root)? {
        let start = bytes.len();
        bytes.extend(file.bytes);
        let (path, end) = (file.path.to_string_lossy(), bytes.len());
        index += &format!("({path:?}, {}, {start}..{end}),\n", file.executable);
    }
    Ok((bytes, index))
}

#[cfg(not(feature = "embed"))]
fn course_files() -> Result<(Vec<u8>, String)> {
    Ok(Default::default())
}
