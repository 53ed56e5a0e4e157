//! Links the device code of several files, which `-rdc=true` and `-fgpu-rdc` ask for.
//!
//! Each object file then carries its device code unlinked, and its host code refers to a fat binary
//! by a symbol. This makes one fat binary for the whole program, and defines those symbols.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
};

use causes::{Context, Failure, Result};

use super::bundle;

/// Writes an assembly file with the linked device code of these object files and static libraries,
/// and returns its path. It returns `None` if none of them has relocatable device code.
pub(crate) fn link_relocatable(inputs: &[PathBuf], scratch: &Path) -> Result<Option<PathBuf>> {
    // The host's linker reports an input that cannot be read.
    let files: Vec<Vec<u8>> = inputs.iter().filter_map(|path| fs::read(path).ok()).collect();
    // A library may be named twice, so these are sets.
    let mut objects: BTreeMap<&str, BTreeSet<&[u8]>> = BTreeMap::new();
    for (arch, object) in files.iter().flat_map(|file| bundle::find(bundle::RELOCATABLE, file)) {
        objects.entry(arch).or_default().insert(object);
    }
    if objects.is_empty() {
        return Ok(None);
    }
    let mut code_objects = Vec::new();
    for (arch, objects) in objects {
        let mut paths = Vec::new();
        for (index, object) in objects.into_iter().enumerate() {
            let path = scratch.join(format!("device-{index}.o"));
            fs::write(&path, object).context("cannot write the device code")?;
            paths.push(path);
        }
        code_objects.push((arch, link(&paths, scratch)?));
    }
    let [fat_binary, assembly] = ["linked.fatbin", "linked.s"].map(|name| scratch.join(name));
    fs::write(&fat_binary, bundle::write(bundle::LINKED, &code_objects))
        .and_then(|()| fs::write(&assembly, assembly_for(&fat_binary, &files)))
        .context("cannot write the linked device code")?;
    Ok(Some(assembly))
}

/// Links one architecture's object files into a code object.
pub(super) fn link(objects: &[PathBuf], scratch: &Path) -> Result<Vec<u8>> {
    let library = scratch.join("device.so");
    let mut command = Command::new("ld");
    command.args(["-shared", "-Bsymbolic", "-o"]).arg(&library).args(objects);
    let output = command.output().context("cannot start ld")?;
    if !output.status.success() {
        return Err(Failure::new("cannot link the device code")
            .detail(String::from_utf8_lossy(&output.stderr))
            .fix("define each device function and variable once, and link the file that has it"));
    }
    fs::read(&library).context("cannot read the linked device code")
}

fn assembly_for(fat_binary: &Path, files: &[Vec<u8>]) -> String {
    // From clang 19, each file adds a hash of its own to these names.
    let labels = |prefix: &str| {
        let uses = files.iter().flat_map(|file| bundle::occurrences(file, prefix.as_bytes()));
        let suffixes = uses.filter_map(|rest| rest[prefix.len()..].split(|&byte| byte == 0).next());
        let is_hash = |suffix: &&[u8]| suffix.iter().skip(1).all(u8::is_ascii_hexdigit);
        let names: BTreeSet<String> =
            suffixes.filter(is_hash).map(|it| format!("{prefix}{}", it.escape_ascii())).collect();
        names
            .iter()
            .map(|name| format!(".weak {name}\n.hidden {name}\n{name}:\n"))
            .collect::<String>()
    };
    let path: String =
        fat_binary.as_os_str().as_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!(
        ".section .hip_fatbin,\"a\"\n.balign 4096\n{}.incbin \"{path}\"\n\
         .bss\n.balign 8\n{}.zero 8\n\
         .section .note.GNU-stack,\"\",%progbits\n",
        labels("__hip_fatbin"),
        labels("__hip_gpubin_handle")
    )
}
