//! Lays out the simulated toolkits in a folder.
//!
//! They are built in a folder of their own and then renamed into place, under a lock. A record of
//! the inputs makes a second run with the same ones return at once, without writing anything.

mod clang;
mod layouts;
mod libraries;
mod root;

use std::{
    env,
    fs::{self, File},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    thread,
};

use causes::{Context, Failure, Result};

use self::{
    layouts::Layout,
    libraries::{Linker, RUNTIME},
    root::{Parts, Root},
};
use crate::{
    process::{self, Outcome},
    toolkit::MARKER,
};

/// This program's own name.
pub(crate) const PROGRAM: &str = env!("CARGO_PKG_NAME");
const USAGE: &str =
    "simulator-compiler install DIR --runtime LIBRARY --headers FOLDER [--clang PATH]";
const RECORD: &str = ".inputs";

struct Inputs {
    program: PathBuf,
    runtime: PathBuf,
    headers: PathBuf,
    clang: PathBuf,
}

pub(crate) fn main(arguments: &[String]) -> Outcome {
    if arguments.iter().any(|argument| argument == "--help") {
        return process::print(&format!("Lays out the simulator's toolkits.\nUsage: {USAGE}\n"));
    }
    let misuse = |what: &str| Failure::usage(what).fix(USAGE);
    let (folder, flags) = match arguments {
        [verb, folder, flags @ ..] if verb == "install" && !folder.starts_with('-') => {
            (folder, flags)
        }
        _ => return Err(misuse("expected `install` and a folder").into()),
    };
    let (mut runtime, mut headers, mut clang) = (None, None, None);
    for pair in flags.chunks(2) {
        let value = match pair[0].as_str() {
            "--runtime" => &mut runtime,
            "--headers" => &mut headers,
            "--clang" => &mut clang,
            other => return Err(misuse(&format!("there is no option {other}")).into()),
        };
        let missing = || misuse(&format!("{} needs a path", pair[0]));
        *value = Some(PathBuf::from(pair.get(1).ok_or_else(missing)?));
    }
    let inputs = Inputs {
        program: env::current_exe().context("cannot find this program's own path")?,
        runtime: runtime.ok_or_else(|| misuse("--runtime is missing"))?,
        headers: headers.ok_or_else(|| misuse("--headers is missing"))?,
        clang: clang::find(clang)?,
    };
    Ok(install(Path::new(folder), &inputs)?)
}

fn install(folder: &Path, inputs: &Inputs) -> Result {
    let record = inputs.record()?;
    let roots: Vec<PathBuf> =
        Layout::all().iter().map(|layout| folder.join(layout.folder())).collect();
    let is_current = || {
        fs::read_to_string(folder.join(RECORD)).is_ok_and(|installed| installed == record)
            && roots.iter().all(|root| root.join(MARKER).exists())
    };
    if is_current() {
        return Ok(());
    }
    let cannot_write = format!("cannot write in {}", folder.display());
    fs::create_dir_all(folder).context(&cannot_write)?;
    let lock = File::create(folder.join(".lock")).context(&cannot_write)?;
    lock.lock().context(format!("cannot lock {}", folder.display()))?;
    if is_current() {
        return Ok(());
    }
    if let Some(root) = roots.iter().find(|root| root.exists() && !root.join(MARKER).exists()) {
        let what = format!("{} is there already, and is not the simulator's", root.display());
        return Err(Failure::usage(what).fix("install in another folder"));
    }

    // An install that was killed may have left this folder.
    let staging = folder.join(".staging");
    let _ = fs::remove_dir_all(&staging);
    fs::create_dir(&staging).context(&cannot_write)?;
    build(&staging, folder, inputs)?;
    files::write(&folder.join(RECORD), "")?;
    for root in &roots {
        let name = files::name_of(root);
        if root.exists() {
            fs::rename(root, staging.join(format!("old-{name}"))).context(&cannot_write)?;
        }
        fs::rename(staging.join(name), root).context(&cannot_write)?;
    }
    files::write(&folder.join(RECORD), &record)?;
    // NFS keeps a file that a running program has open. The next install removes it.
    let _ = fs::remove_dir_all(&staging);
    Ok(())
}

/// Builds every toolkit in `staging`, each in a thread, as most of the time goes to waiting for clang.
fn build(staging: &Path, folder: &Path, inputs: &Inputs) -> Result {
    let copy = |from: &Path, name: &str| {
        let to = staging.join(name);
        fs::copy(from, &to).context(format!("cannot copy {}", from.display())).map(|_| to)
    };
    let parts = &Parts {
        program: copy(&inputs.program, PROGRAM)?,
        runtime: copy(&inputs.runtime, RUNTIME)?,
        destination: std::path::absolute(folder).context("cannot find the current folder")?,
        headers: inputs.headers.clone(),
        clang: inputs.clang.clone(),
        clang_wrapper: clang::wrapper(&inputs.clang)?,
        linker: Linker::new(&inputs.clang, &inputs.runtime)?,
    };
    thread::scope(|scope| {
        let fill = |layout: Layout| {
            scope.spawn(move || layout.fill(&Root::create(staging.join(layout.folder()), parts)?))
        };
        let threads: Vec<_> = Layout::all().into_iter().map(fill).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("no layout panics"))
    })
}

impl Inputs {
    /// Text that changes when any input does. Like Cargo, it goes by sizes and modification times.
    fn record(&self) -> Result<String> {
        let headers = files::below(&self.headers)?;
        if headers.is_empty() {
            return Err(Failure::usage(format!("{} holds no headers", self.headers.display()))
                .fix("name the folder crates/simulator/include"));
        }
        let mut record = format!("{}\n", self.clang.display());
        let headers = headers.iter().map(|header| self.headers.join(header));
        for path in [self.program.clone(), self.runtime.clone()].into_iter().chain(headers) {
            let unreadable =
                |error| Failure::usage(format!("cannot read {}: {error}", path.display()));
            let file = fs::metadata(&path).map_err(unreadable)?;
            let name = files::name_of(&path);
            record += &format!("{name} {} {}.{}\n", file.len(), file.mtime(), file.mtime_nsec());
        }
        Ok(record)
    }
}
