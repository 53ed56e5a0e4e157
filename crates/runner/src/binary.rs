//! A built program, and the record beside a step's binary that lets it run with no toolchain.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};
use machine::{
    health::Prerequisite,
    toml_file::{self, parsed},
};
use serde::{Deserialize, Serialize, Serializer};
use toolkits::{Archs, Backend, Mpi, MpiKind, Vendor};

use crate::{Course, Request, Setting, requirements::search};

/// An executable, and what it was built against.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Binary {
    /// The format of the record.
    pub(crate) version: u32,
    #[serde(skip)]
    pub(crate) path: PathBuf,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(crate) backend: Option<Backend>,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(crate) arch: Option<Archs>,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(crate) mpi: Option<MpiKind>,
    pub(crate) mpi_version: Option<String>,
    /// The `mpirun` that belongs to the MPI, on the machine that built it.
    pub(crate) mpirun: Option<PathBuf>,
    /// Whether it was built for the simulator.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) simulated: bool,
    #[serde(skip)]
    pub(crate) has_real_gpu_code: bool,
    #[serde(skip)]
    pub(crate) links_mpi: bool,
    #[serde(skip)]
    pub(crate) links_collectives: bool,
    #[serde(skip)]
    pub(crate) links_gtl: bool,
    /// The program that this one starts, if this one is only a wrapper such as `valgrind`.
    #[serde(skip)]
    pub(crate) wrapped: Option<PathBuf>,
}

fn text<S: Serializer>(
    value: &Option<impl ToString>,
    output: S,
) -> std::result::Result<S::Ok, S::Error> {
    value.as_ref().map(ToString::to_string).serialize(output)
}

impl Binary {
    /// A program that links `mpi`, or the site's MPI if this machine has none to ask.
    pub(crate) fn linking(setting: &Setting, mpi: Option<&Mpi>) -> Self {
        Self {
            mpi: mpi.map(|mpi| mpi.kind).or(setting.site.as_ref().and_then(|site| site.mpi)),
            mpi_version: mpi.map(|mpi| mpi.version.clone()),
            mpirun: mpi.and_then(|mpi| mpi.launcher(&setting.env)),
            links_mpi: true,
            ..Self::default()
        }
    }

    /// The step as it was last built or packed. Fails if the flags ask for a different build.
    pub(crate) fn latest(course: &Course, request: &Request, name: &str) -> Result<Self> {
        let link = course.latest_binary(name);
        let path = fs::canonicalize(&link).map_err(|_| {
            Failure::unavailable(format!("there is no {}", link.display()))
                .fix("build or pack that step on a machine with Rust")
        })?;
        Self { path, ..toml_file::read(&record_of(&link))? }.satisfying(request)
    }

    /// The latest build, if it may stand in for a build that this machine lacks the tools for.
    ///
    /// In a job, or with no compiler at all, missing tools are normal. On a login node they mean a
    /// missing module, which the user should hear of.
    pub(crate) fn fallback(course: &Course, setting: &Setting, name: &str) -> Option<Self> {
        let is_normal = setting.in_allocation() || search(setting, Prerequisite::Rust).is_err();
        let latest = is_normal.then(|| Self::latest(course, &setting.request, name))?;
        // A simulation must not stand in for a real GPU, nor the reverse.
        let wants_simulator = setting.env.get("BOOTCAMP_SIMULATED_GPUS").is_some();
        let is_right_kind = |latest: &Self| match latest.vendor() {
            Some(_) => latest.simulated == wants_simulator,
            None => setting.simulation.is_none(),
        };
        latest.ok().filter(is_right_kind).filter(Self::is_up_to_date)
    }

    /// Makes this the step's latest build.
    pub(crate) fn record_as_latest(&self, course: &Course, name: &str) -> Result {
        let (folder, link) = (course.bin_dir(), course.latest_binary(name));
        // The link is replaced by a rename, so that two runs at once each find a whole one.
        let replace_link = || {
            fs::create_dir_all(&folder)?;
            let new =
                tempfile::Builder::new().make_in(&folder, |path| symlink(&self.path, path))?;
            new.persist(&link).map_err(|failed| failed.error)
        };
        replace_link().context(format!("cannot write in {}", folder.display()))?;
        self.write_record(&link)
    }

    /// Writes the record beside `copy`, which is a link to this binary or a copy of it.
    pub(crate) fn write_record(&self, copy: &Path) -> Result {
        let text = toml::to_string(&Self { version: toml_file::VERSION, ..self.clone() });
        files::write(&record_of(copy), text.context("cannot describe the build")?)
    }

    /// Whether no source has changed since the build, by the list that Cargo leaves beside a binary.
    fn is_up_to_date(&self) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let list = fs::read_to_string(self.path.with_extension("d")).ok();
        let Some((built, list)) = modified(&self.path).zip(list) else { return false };
        let list = list.replace("\\ ", "\0");
        let sources =
            list.split_whitespace().skip(1).map(|path| PathBuf::from(path.replace('\0', " ")));
        // A file that is absent here, such as a header on the login node, counts as unchanged.
        sources.filter_map(|path| modified(&path)).all(|changed| changed <= built)
    }

    fn satisfying(self, request: &Request) -> Result<Self> {
        let Some(backend) = self.backend else { return Ok(self) };
        let held = self.arch.as_ref().map(Archs::names).unwrap_or_default();
        let has_arch = request.arch.iter().flat_map(Archs::names).all(|name| held.contains(name));
        if has_arch && request.backend.is_none_or(|wanted| wanted == backend) {
            return Ok(self);
        }
        Err(Failure::unavailable(format!(
            "{} was built for {}, and cannot be rebuilt here",
            self.path.display(),
            self.built_for()
        ))
        .fix("leave out --backend and --arch, or build it with them on a machine with Rust"))
    }

    /// The file whose libraries matter: this one, or the one that it wraps.
    pub(crate) fn inspected(&self) -> &Path {
        self.wrapped.as_ref().unwrap_or(&self.path)
    }

    /// The vendor of the GPUs that it runs on.
    pub(crate) fn vendor(&self) -> Option<Vendor> {
        let of_backend = || self.backend?.vendor(&toolkits::Env::default());
        self.arch.as_ref().map(Archs::vendor).or_else(of_backend)
    }

    /// Such as `cuda (sm_90)`.
    pub(crate) fn built_for(&self) -> String {
        let backend = self.backend.map_or("the CPU", Backend::name);
        let text = self.arch.as_ref().map_or(backend.into(), |arch| format!("{backend} ({arch})"));
        if self.simulated { text + ", with simulated GPUs" } else { text }
    }

    /// What follows a sentence that says how its run ended.
    pub(crate) fn simulation_mark(&self) -> &'static str {
        if self.simulated { " (on simulated GPUs)" } else { "" }
    }
}

fn record_of(binary: &Path) -> PathBuf {
    binary.with_file_name(files::name_of(binary) + ".toml")
}
