//! A built step, and the record beside it that lets it be launched with no toolchain.

use std::{
    fs,
    io::Write,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};
use machine::toml_file::{self, parsed};
use serde::{Deserialize, Serialize, Serializer};
use toolkits::{Archs, Backend, MpiKind, Vendor};

use crate::{Course, Request, Step};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Built {
    pub(crate) version: u32,
    #[serde(skip)]
    pub(crate) binary: PathBuf,
    #[serde(
        serialize_with = "text",
        deserialize_with = "parsed",
        skip_serializing_if = "Option::is_none"
    )]
    pub(crate) backend: Option<Backend>,
    #[serde(
        serialize_with = "text",
        deserialize_with = "parsed",
        skip_serializing_if = "Option::is_none"
    )]
    pub(crate) arch: Option<Archs>,
    #[serde(
        serialize_with = "text",
        deserialize_with = "parsed",
        skip_serializing_if = "Option::is_none"
    )]
    pub(crate) mpi: Option<MpiKind>,
    pub(crate) mpi_version: Option<String>,
    /// The `mpirun` that belongs to the MPI, on the machine that built it.
    pub(crate) mpirun: Option<PathBuf>,
}

fn text<S: Serializer>(
    value: &Option<impl ToString>,
    output: S,
) -> std::result::Result<S::Ok, S::Error> {
    value.as_ref().map(ToString::to_string).serialize(output)
}

impl Built {
    /// The step as it was last built or packed.
    pub(crate) fn latest(course: &Course, step: Step) -> Result<Self> {
        let link = course.bin_dir().join(step.package);
        let binary = fs::canonicalize(&link).map_err(|_| {
            Failure::unavailable(format!("there is no {}", link.display()))
                .fix("build or pack that step on a machine with Rust")
        })?;
        Ok(Self { binary, ..toml_file::read(&link.with_extension("toml"))? })
    }

    /// Makes this the step's latest build. Two runs at once each leave whole files.
    pub(crate) fn remember(&self, course: &Course, step: Step) -> Result {
        let folder = course.bin_dir();
        let link = || {
            fs::create_dir_all(&folder)?;
            let link =
                tempfile::Builder::new().make_in(&folder, |path| symlink(&self.binary, path))?;
            link.persist(folder.join(step.package)).map_err(|failed| failed.error)
        };
        link().context(format!("cannot write in {}", folder.display()))?;
        self.write_record(&folder, step)
    }

    pub(crate) fn write_record(&self, folder: &Path, step: Step) -> Result {
        let text = toml::to_string(&Self { version: toml_file::VERSION, ..self.clone() })
            .context("cannot describe the build")?;
        let write = || {
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            file.write_all(text.as_bytes())?;
            file.persist(folder.join(step.package).with_extension("toml"))
                .map(drop)
                .map_err(|failed| failed.error)
        };
        write().context(format!("cannot write in {}", folder.display()))
    }

    /// Whether no source has changed since, by the list that Cargo leaves beside a binary.
    pub(crate) fn is_current(&self) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let listing = self.binary.with_extension("d");
        let Some((built, list)) = modified(&self.binary).zip(fs::read_to_string(listing).ok())
        else {
            return false;
        };
        let list = list.replace("\\ ", "\0");
        let sources =
            list.split_whitespace().skip(1).map(|path| PathBuf::from(path.replace('\0', " ")));
        // A file that is absent here, such as a header of the login node, has not changed.
        sources.filter_map(|path| modified(&path)).all(|changed| changed <= built)
    }

    /// Fails if the flags ask for something that only a new build could give.
    pub(crate) fn satisfying(self, request: &Request) -> Result<Self> {
        let Some(backend) = self.backend else { return Ok(self) };
        let held = self.arch.as_ref().map(Archs::names).unwrap_or_default();
        let has_arch = request.arch.iter().flat_map(Archs::names).all(|name| held.contains(name));
        if has_arch && request.backend.is_none_or(|wanted| wanted == backend) {
            return Ok(self);
        }
        Err(Failure::unavailable(format!(
            "{} was built for {}, and cannot be built anew here",
            self.binary.display(),
            self.target()
        ))
        .fix("leave out --backend and --arch, or build it with them on a machine with Rust"))
    }

    /// Whose GPUs it is for.
    pub(crate) fn vendor(&self) -> Option<Vendor> {
        self.arch
            .as_ref()
            .map(Archs::vendor)
            .or_else(|| self.backend?.vendor(&toolkits::Env::default()))
    }

    /// Such as `cuda (sm_90)`.
    pub(crate) fn target(&self) -> String {
        let backend = self.backend.map_or("the CPU", Backend::name);
        self.arch.as_ref().map_or(backend.into(), |arch| format!("{backend} ({arch})"))
    }
}
