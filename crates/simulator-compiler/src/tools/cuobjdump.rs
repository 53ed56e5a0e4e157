//! `cuobjdump -lelf -lptx`: lists the device code in a program, an object or a fat binary.

use std::path::Path;

use causes::{Failure, Result};

use super::unknown_option;
use crate::device_code::bundle;

pub(super) fn main(arguments: &[String]) -> Result<String> {
    let (mut wants_elf, mut wants_ptx, mut file) = (false, false, None);
    for argument in arguments {
        match argument.as_str() {
            "-lelf" | "--list-elf" => wants_elf = true,
            "-lptx" | "--list-ptx" => wants_ptx = true,
            option if option.starts_with('-') => {
                return Err(unknown_option(
                    option,
                    "-lelf or -lptx: the simulator has no SASS or PTX",
                ));
            }
            path => file = Some(Path::new(path)),
        }
    }
    let file = file.ok_or(Failure::usage("No input file specified"))?;
    if !file.is_file() {
        return Err(Failure::usage(format!("Could not open input file '{}'", file.display())));
    }
    let archs = archs_in(&files::read(file)?);
    if archs.is_empty() {
        return Err(Failure::new(format!(
            "File '{}' does not contain device code",
            file.display()
        )));
    }
    let stem = file.file_stem().unwrap_or_default().display();
    let mut text = String::new();
    for (wanted, prefix, title, extension) in [
        (wants_elf || !wants_ptx, "sm_", "ELF", "cubin"),
        (wants_ptx || !wants_elf, "compute_", "PTX", "ptx"),
    ] {
        let numbers = archs.iter().filter_map(|arch| arch.strip_prefix(prefix).filter(|_| wanted));
        for (index, number) in (1..).zip(numbers) {
            text += &format!("{title} file {index:>4}: {stem}.{index}.sm_{number}.{extension}\n");
        }
    }
    Ok(text)
}

/// The architectures of every offload bundle in a file.
fn archs_in(bytes: &[u8]) -> Vec<String> {
    let entries = [bundle::LINKED, bundle::RELOCATABLE].map(|kind| bundle::find(kind, bytes));
    entries.concat().into_iter().map(|(arch, _)| arch.into()).collect()
}
