//! Checks OpenCL's three separately installed parts: the headers, the ICD loader and the drivers.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
};

use causes::{Cause, Context, Failure, Result};
use toolkits::Env;

use super::{Check, Prerequisite, Section, State, check::location, gpu};
use crate::{
    devices,
    parallel::{self, join},
    probe::{self, Driver, Request},
};

pub(super) fn section(env: &Env) -> Section {
    let headers = toolkits::opencl_headers(env).map(|found| location(&found));
    let loader = toolkits::opencl_loader(env).map(|found| location(&found));
    let mut checks = vec![
        Check::of("headers", headers, State::Missing).tests_for(Prerequisite::OpenClHeaders),
        Check::of("loader", loader, State::Missing).tests_for(Prerequisite::Toolkit(None)),
    ];

    let registered = toolkits::opencl_drivers(env);
    let (drivers, through_loader) = thread::scope(|scope| {
        let through_loader = scope.spawn(|| devices::driver(env, None));
        (parallel::map(&registered, |entry| driver(env, entry)), join(through_loader))
    });
    let found = devices::devices_of(&through_loader);
    if drivers.is_empty() && found.is_err() {
        let failure = Failure::unavailable("none is registered").because(Cause::OpenclNoPlatform);
        checks.push(Check::failed("driver", State::Missing, failure));
    }
    checks.extend(drivers);
    checks.push(gpu::devices(env, None, &found));
    Section { title: "OpenCL".into(), checks }
}

/// Loads one driver directly, because the ICD loader silently skips a driver that fails to load.
fn driver(env: &Env, entry: &Path) -> Check {
    let answer = library_of(entry).and_then(|library| {
        let absent =
            Failure::new(format!("it names {}, which is not installed", library.display()))
                .because(Cause::SharedLibraryNotFound)
                .fix("load that driver's module or install it, or else remove this entry");
        probe::ask::<Driver>(env, &Request::OpenClDriver(library))?.ok_or(absent)
    });
    let (state, failure) = match answer {
        Ok(Driver { version: platform, devices: Ok(found), .. }) if !found.is_empty() => {
            let count =
                format!("{} device{}", found.len(), if found.len() == 1 { "" } else { "s" });
            return Check::found("driver", format!("{platform}, {count}, {}", entry.display()));
        }
        Ok(_) => {
            let failure = Failure::unavailable("it loads, and has no device")
                .because(Cause::NoGpuVisible)
                .fix("run on a machine that has its device; a remote login may have no access to a desktop's GPU");
            (State::Missing, failure)
        }
        Err(failure) if matches!(failure.cause(), None | Some(Cause::DriverBroken)) => {
            (State::Warning, failure.fix("set OCL_ICD_VENDORS to a folder of the other .icd files"))
        }
        Err(failure) => (State::Warning, failure),
    };
    Check::failed("driver", state, failure.at(entry.display()))
}

/// The library that a driver entry stands for. An `.icd` file contains the library's name, while
/// `OCL_ICD_FILENAMES` and `OCL_ICD_VENDORS` may name the library itself.
fn library_of(entry: &Path) -> Result<PathBuf> {
    if entry.extension().is_none_or(|extension| extension != "icd") {
        return Ok(entry.into());
    }
    let text = fs::read_to_string(entry).context("cannot read it")?;
    let name = text.lines().next().map(str::trim).filter(|name| !name.is_empty());
    name.map(PathBuf::from).ok_or_else(|| Failure::new("it is empty, and should name a library"))
}
