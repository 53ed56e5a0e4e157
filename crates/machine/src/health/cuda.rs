//! CUDA: the toolkit, the driver, and whether the two fit.

use std::{path::Path, thread};

use causes::{Cause, Failure, Result};
use toolkits::{Archs, Cuda, Env, Vendor};

use super::{
    Check, Prerequisite, State,
    check::place,
    gpu::{self, Survey},
};
use crate::{devices, parallel::joined, probe::Driver, version::version_in};

const VENDOR: Vendor = Vendor::Nvidia;

pub(super) fn survey(env: &Env) -> Survey {
    let toolkit = Cuda::find(env);
    // `nvidia-smi` takes as long as `cuInit` to wake a cold GPU.
    let (driver, archs) = thread::scope(|scope| {
        let archs = toolkit.as_ref().ok().map(|cuda| scope.spawn(|| known_archs(env, cuda)));
        (devices::driver(env, Some(VENDOR)), archs.map(joined))
    });
    let gpus = devices::devices_of(&driver);

    let toolkit_check = match &toolkit {
        Ok(cuda) => Check::found("toolkit", format!("{}, {}", cuda.version, place(&cuda.nvcc))),
        Err(failure) => gpu::without_toolkit(env, VENDOR, gpus.is_ok(), failure.clone()),
    };
    let mut checks = vec![toolkit_check.meets(Prerequisite::Toolkit(Some(VENDOR)))];
    checks.extend(
        archs.map(|archs| gpu::architecture(VENDOR, archs, gpus.as_deref().unwrap_or(&[]))),
    );
    checks.push(gpu::collectives(env, VENDOR, toolkit.is_ok()));
    match (driver, &gpus) {
        (Err(failure), _) => checks.push(broken_driver(failure)),
        (Ok(stub), Err(failure)) if failure.cause() == Some(Cause::CudaStubLibrary) => {
            checks.push(broken_driver(failure.clone().at(stub.file.display())));
        }
        (Ok(driver), _) => {
            checks.push(Check::found("driver", describe(&driver)));
            checks
                .extend(toolkit.as_ref().ok().and_then(|cuda| fit(&cuda.version, &driver.version)));
            checks.push(gpu::devices(env, Some(VENDOR), &gpus));
        }
    }
    Survey::new("CUDA", checks, toolkit.is_ok(), &gpus.unwrap_or_default())
}

fn broken_driver(failure: Failure) -> Check {
    Check::failed("driver", gpu::state_of(&failure), failure)
        .meets(Prerequisite::Device(Some(VENDOR)))
}

/// The architectures of a build, if this nvcc knows them: each release drops old GPUs.
fn known_archs(env: &Env, cuda: &Cuda) -> Result<(Archs, &'static str)> {
    let (archs, from) = Archs::resolve(env, VENDOR)?;
    let Some(known) = env.output(&cuda.nvcc.path, &["--list-gpu-code"]) else {
        return Ok((archs, from));
    };
    let known: Vec<&str> =
        known.split_whitespace().filter(|word| word.starts_with("sm_")).collect();
    let is_known =
        |name: &str| known.contains(&name.replace("compute", "sm").trim_end_matches(['a', 'f']));
    match archs.names().iter().find(|name| !known.is_empty() && !is_known(name)) {
        Some(name) => {
            Err(Failure::new(format!("nvcc {} does not know {name} (by {from})", cuda.version))
                .because(Cause::GpuArchUnknownToCompiler)
                .detail(format!("it knows {}", known.join(", "))))
        }
        None => Ok((archs, from)),
    }
}

fn describe(Driver { file, version, .. }: &Driver) -> String {
    let release = release_of(file).map(|release| format!("{release}, ")).unwrap_or_default();
    format!("{release}for CUDA up to {version}, {}", file.display())
}

/// The driver's files are named after its release: `libcuda.so.580.65.06`.
fn release_of(file: &Path) -> Option<&str> {
    file.file_name()?.to_str()?.strip_prefix("libcuda.so.").filter(|release| release.contains('.'))
}

/// Within one major version a driver runs a later toolkit's machine code, but not its PTX.
fn fit(toolkit: &str, driver: &str) -> Option<Check> {
    let (built, runs) = (version_in(toolkit), version_in(driver));
    let newer = format!("toolkit {toolkit} is newer than the driver's CUDA {driver}");
    Some(if built.first()? > runs.first()? {
        let failure = Failure::new(newer)
            .because(Cause::DriverTooOld)
            .fix(format!("load a CUDA toolkit no newer than {driver}, or ask for a driver update"));
        Check::failed("fit", State::Problem, failure).meets(Prerequisite::DriverForToolkit(VENDOR))
    } else if built > runs {
        let failure = Failure::new(format!("{newer}: machine code runs, and PTX does not"));
        Check::failed("fit", State::Warning, failure.because(Cause::PtxTooNew))
    } else {
        Check::found("fit", format!("the driver runs what toolkit {toolkit} builds"))
    })
}
