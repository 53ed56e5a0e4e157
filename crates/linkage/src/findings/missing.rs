use std::{collections::HashSet, fs, path::Path};

use causes::{Cause, Failure};

use super::gpu_libraries::is_among_stubs;
use crate::{
    Library, Report, Rule,
    catalog::stem,
    report::{Miss, listed},
};

const PLACES_SHOWN: usize = 4;

pub(super) fn interpreter(report: &Report) -> Option<Failure> {
    let elf = report.process[0].elf()?;
    // A library's interpreter matters only if it is run.
    let loader = elf.interpreter.as_ref().filter(|loader| elf.is_program && !loader.exists())?;
    let failure = Failure::new(format!("the program's loader, {}, is not found", loader.display()))
        .because(Cause::SharedLibraryNotFound)
        .detail("a shell reports that as \"No such file or directory\" for the program itself")
        .fix("run it on the system or in the container that it was built for, or build it here");
    Some(failure)
}

pub(super) fn libraries(report: &Report) -> impl Iterator<Item = Failure> {
    report.libraries().iter().filter_map(|library| {
        let miss = library.outcome.as_ref().err()?;
        Some(match &miss.refused {
            Some((path, defect)) => Failure::new(format!("{} cannot be loaded", library.name()))
                .because(Cause::SharedLibraryNotFound)
                .detail(format!("{} needs it", report.requester(library)))
                .detail(format!("the search stops at {}, which {defect}", path.display()))
                .fix("install that file again, or remove it so that the search goes on"),
            None => not_found(report, library, miss),
        })
    })
}

fn not_found(report: &Report, library: &Library, miss: &Miss) -> Failure {
    let name = library.name();
    let is_driver = matches!(&*name, "libcuda.so.1" | "libcuda.so");
    let cause =
        if is_driver { Cause::CudaDriverLibraryMissing } else { Cause::SharedLibraryNotFound };
    let mut failure = Failure::new(format!("{name} is not found"))
        .because(cause)
        .detail(format!("{} needs it", report.requester(library)));
    for (rule, folders) in &miss.looked {
        failure = failure.detail(match rule {
            Rule::Cache => "looked in ld.so.cache".into(),
            _ => format!(
                "looked in {}: {}",
                rule.name(),
                listed(folders.iter().map(|folder| folder_name(folder)))
            ),
        });
    }
    for (path, why) in &miss.passed_over {
        failure = failure.detail(format!("passed over {}, which {why}", path.display()));
    }

    let file_name = Path::new(&library.name).file_name();
    let (stubs, usable): (Vec<_>, Vec<_>) =
        miss.elsewhere.iter().partition(|path| is_among_stubs(path));
    let (same, others): (Vec<_>, Vec<_>) =
        usable.into_iter().partition(|path| path.file_name() == file_name);
    for path in same.iter().take(PLACES_SHOWN) {
        failure = failure.detail(format!("it lies at {}", path.display()));
    }
    if same.is_empty() {
        failure =
            failure.detail("it is not near the file, nor in the usual places on this machine");
        let mut seen = HashSet::new();
        // A library is usually there under three names; the shortest with a number says the most.
        let numbered = others.iter().filter(|path| path.extension() != Some("so".as_ref()));
        let distinct =
            numbered.chain(&others).filter(|path| seen.insert(fs::canonicalize(path).ok()));
        for path in distinct.take(PLACES_SHOWN) {
            failure = failure.detail(format!("another {} lies at {}", stem(&name), path.display()));
        }
    }
    if let Some(stub) = stubs.first() {
        failure = failure.detail(format!("{} is a stub for linking, and no cure", stub.display()));
    }

    match same.first().and_then(|path| path.parent()) {
        // No search path helps where the file asks for a path.
        Some(folder) if !name.contains('/') => {
            let folder = folder.to_string_lossy();
            let folder = shlex::try_quote(&folder).unwrap_or_default();
            failure
                .fix(format!(
                    "export LD_LIBRARY_PATH={folder}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"
                ))
                .fix(format!("link {} again with -Wl,-rpath,{folder}", report.requester(library)))
        }
        _ => failure,
    }
}

fn folder_name(folder: &Path) -> String {
    match folder.as_os_str().is_empty() {
        true => "the working folder".into(),
        false => folder.display().to_string(),
    }
}
