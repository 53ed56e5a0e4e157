//! Writes and runs the one command that compiles and links a user's source file.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use causes::{Context, Result};
use toolkits::{Archs, Backend, Collectives, Cuda, Gtl, Mpi, MpiKind, Rocm, Vendor};

use super::{
    HostLanguage, architectures, find_tools, run_tool,
    source_file::{Language, Library, SourceFile},
    user_build_folder, variant, wrapper,
};
use crate::{
    Program, Setting,
    command_line::{CommandLine, as_typed, by_name_if_on_path, with_path},
    requirements,
};

/// A compile command in its parts, as a linker needs the libraries after the source.
struct Compile<'a> {
    setting: &'a Setting,
    compiler: CommandLine,
    /// nvcc has its own way to pass options to the host compiler and the linker.
    is_nvcc: bool,
    libraries: Vec<OsString>,
}

pub(super) fn build(program: &Program, file: &SourceFile, setting: &Setting) -> Result<PathBuf> {
    let requirements = program.announce_requirements(setting)?;
    let has_kernels = !matches!(file.language, Language::Host(_));
    let archs = architectures(setting, requirements.backend.filter(|_| has_kernels))?;
    let mpi = setting.mpi().filter(|_| requirements.mpi);

    let mut compile = Compile::new(setting, file, mpi);
    compile.compiler.args(["-O2", "-g"]);
    compile.compiler.args(archs.iter().flat_map(Archs::compiler_flags));
    find_tools(setting, || {
        requirements.check(setting)?;
        compile.add_libraries(file, mpi, archs.as_ref())
    })?;

    // The extension is part of the folder's name, so that heat.c and heat.f90 can be neighbours.
    let extension = file.path.extension().unwrap_or_default().to_string_lossy();
    let backend = requirements.backend;
    let variant = format!(
        "{extension}-{}",
        variant(backend, mpi, backend.is_some() && setting.simulates(backend))
    );
    let folder = user_build_folder(setting, file.path.parent().unwrap_or(&file.path), &variant)?;
    let executable = folder.join(file.path.file_stem().unwrap_or_default());
    make_folder(setting, &folder)?;
    if compile.is_nvcc && file.language == Language::Hip && file.uses(Library::Collectives) {
        compile.offer_nccl_as_rccl(&folder)?;
    }

    let mut command = compile.finish(file, &folder, &executable);
    command.args(&program.options.build_args);
    run_tool(setting, &command, &files::name_of(&file.path))?;
    Ok(executable)
}

/// A dry run only shows the command that would make `folder`.
fn make_folder(setting: &Setting, folder: &Path) -> Result {
    if setting.request.dry_run {
        let command = CommandLine::new(["mkdir".into(), "-p".into(), as_typed(folder)]);
        setting.note(format_args!("$ {command}"));
        return Ok(());
    }
    fs::create_dir_all(folder).context(format!("cannot make {}", folder.display()))
}

impl<'a> Compile<'a> {
    fn new(setting: &'a Setting, file: &SourceFile, mpi: Option<&Mpi>) -> Self {
        let env = &setting.env;
        let is_nvcc = match file.language {
            Language::Host(_) => false,
            Language::Cuda => true,
            Language::Hip => Backend::Hip.vendor(env) == Some(Vendor::Nvidia),
        };
        let found = match file.language {
            Language::Host(language) => mpi.and_then(|mpi| wrapper(mpi, language)),
            _ if setting.plans_for_other_machine => None,
            _ if is_nvcc => Cuda::find(env).map(|cuda| cuda.nvcc.path).ok(),
            _ => Rocm::find(env).and_then(|rocm| rocm.compiler(env)).map(|found| found.path).ok(),
        };
        let compiler = match (found, file.language) {
            // The user's shell does not have the simulator on its PATH.
            (Some(path), Language::Cuda | Language::Hip) if setting.simulation.is_some() => {
                CommandLine::new([as_typed(&path)])
            }
            (Some(path), _) => CommandLine::new([by_name_if_on_path(env, path)]),
            (None, Language::Host(language)) => {
                host_compiler(setting, language, file.uses(Library::Mpi) && mpi.is_none())
            }
            (None, _) => CommandLine::new([if is_nvcc { "nvcc" } else { "hipcc" }]),
        };
        Self { setting, compiler, is_nvcc, libraries: Vec::new() }
    }

    fn add_libraries(
        &mut self,
        file: &SourceFile,
        mpi: Option<&Mpi>,
        archs: Option<&Archs>,
    ) -> Result {
        let env = &self.setting.env;
        let compiler = self.compiler.program().to_string_lossy();
        requirements::program(env, &compiler, "install that compiler, or load its module")?;
        if let Some(mpi) = mpi {
            self.add_mpi(file.language, mpi, archs)?;
        }
        match file.language {
            Language::Hip => self.add_hip()?,
            Language::Host(_)
                if file.uses(Library::CudaRuntime) || file.uses(Library::CudaDriver) =>
            {
                let cuda = Cuda::find(env)?;
                self.include(&cuda.include_dir);
                self.link(&cuda.lib_dir, "cudart");
            }
            _ => {}
        }
        let backend = file.backend().map(|choice| choice.backend);
        match backend {
            Some(Backend::Cuda) if file.uses(Library::CudaDriver) => {
                // The stub serves only the linker, so it gets no rpath. Many programs include cuda.h
                // and call nothing in it, and those should start with no driver as well.
                let cuda = Cuda::find(env)?;
                self.libraries.push(with_path("-L", &cuda.stubs_dir()));
                self.linker_options("--push-state,--as-needed,-lcuda,--pop-state");
                cuda.simulated_driver_dir().iter().for_each(|dir| self.rpath(dir));
            }
            Some(Backend::OpenCl) => {
                let header = toolkits::opencl_headers(env)?;
                self.include(header.dir().parent().unwrap_or(header.dir()));
                self.link(toolkits::opencl_loader(env)?.dir(), "OpenCL");
            }
            Some(Backend::Cuda | Backend::Hip) | None => {}
        }
        let vendor = backend.and_then(|backend| backend.vendor(env));
        if let Some(vendor) = vendor.filter(|_| file.uses(Library::Collectives)) {
            let found = Collectives::find(env, vendor)?;
            let folder = found.header.parent().unwrap_or(&found.header);
            // RCCL's header is included both as <rccl.h> and as <rccl/rccl.h>.
            let above = folder.parent().filter(|_| folder.ends_with(found.name));
            [folder].into_iter().chain(above).for_each(|folder| self.include(folder));
            self.link(found.library.dir(), found.name);
            // It may need a newer libstdc++ than the linker's, and finds that by its own rpath.
            self.linker_options("--allow-shlib-undefined");
        }
        Ok(())
    }

    fn add_mpi(&mut self, language: Language, mpi: &Mpi, archs: Option<&Archs>) -> Result {
        let has_wrapper = matches!(language, Language::Host(host) if wrapper(mpi, host).is_some());
        if !has_wrapper {
            self.include(mpi.include_dir());
            if !matches!(language, Language::Host(HostLanguage::C | HostLanguage::Fortran)) {
                // MPI's withdrawn C++ classes would need a library of their own.
                self.compiler.args(["-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"]);
            }
            self.libraries.extend(mpi.lib_dirs.iter().map(|dir| with_path("-L", dir)));
            self.libraries.extend(mpi.libs.iter().map(|name| format!("-l{name}").into()));
        }
        // With no rpath the program would load whichever MPI of that name the system has.
        mpi.lib_dirs.iter().for_each(|dir| self.rpath(dir));
        if let Some(archs) = archs.filter(|_| mpi.kind == MpiKind::CrayMpich) {
            let gtl = Gtl::find(&self.setting.env, mpi, archs)?;
            for dir in &gtl.dirs {
                self.libraries.push(with_path("-L", dir));
                self.rpath(dir);
            }
            for name in &gtl.libs {
                // The program calls nothing in GTL, so the linker would drop it as unneeded.
                self.linker_options(&format!("--push-state,--no-as-needed,-l{name},--pop-state"));
            }
        }
        Ok(())
    }

    fn add_hip(&mut self) -> Result {
        let env = &self.setting.env;
        let rocm = Rocm::find(env)?;
        if self.is_nvcc {
            self.compiler.arg("-D__HIP_PLATFORM_NVIDIA__");
            // HIP's headers call deprecated functions of CUDA, and those warnings would bury the user's own.
            let headers = rocm.include_dir();
            if headers != Path::new("/usr/include") {
                self.compiler.arg("-isystem").arg(headers);
            }
            return Ok(());
        }
        // hipcc would otherwise choose by the GPU that it finds, or by a CUDA toolkit.
        self.compiler.set_env("HIP_PLATFORM", "amd");
        // A distribution's clang finds its device libraries only if ROCM_PATH is unset.
        if rocm.root == Path::new("/usr") && env.get("ROCM_PATH").is_some() {
            self.compiler =
                self.compiler.clone().under(["env", "-u", "ROCM_PATH"].map(String::from));
        }
        self.link(rocm.runtime(env)?.dir(), "amdhip64");
        Ok(())
    }

    /// HIP's NVIDIA platform has no RCCL. NCCL has the same names, so a header can forward to it.
    fn offer_nccl_as_rccl(&mut self, build_folder: &Path) -> Result {
        const INCLUDE: &str = "#include <nccl.h>";
        let above = build_folder.join("nccl-as-rccl");
        let (folder, header) = (above.join("rccl"), above.join("rccl/rccl.h"));
        make_folder(self.setting, &folder)?;
        if self.setting.request.dry_run {
            let header = CommandLine::new([as_typed(&header)]);
            self.setting.note(format_args!("$ echo '{INCLUDE}' > {header}"));
        } else {
            files::write_if_absent(&header, format!("{INCLUDE}\n").as_bytes())?;
        }
        [folder, above].iter().for_each(|folder| self.include(&as_typed(folder)));
        Ok(())
    }

    fn finish(mut self, file: &SourceFile, folder: &Path, executable: &Path) -> CommandLine {
        if file.uses(Library::OpenMp) {
            self.compiler.arg(if self.is_nvcc { "-Xcompiler=-fopenmp" } else { "-fopenmp" });
        }
        let flags = match file.language {
            Language::Host(HostLanguage::C) => "CFLAGS",
            Language::Host(HostLanguage::Cxx) => "CXXFLAGS",
            Language::Host(HostLanguage::Fortran) => "FFLAGS",
            Language::Cuda => "CUDAFLAGS",
            Language::Hip => "HIPFLAGS",
        };
        self.compiler.args(split_variable(self.setting, flags));
        match file.language {
            Language::Hip => self.compiler.args(["-x", if self.is_nvcc { "cu" } else { "hip" }]),
            Language::Host(HostLanguage::C) => self.libraries.push("-lm".into()),
            // gfortran would otherwise leave its .mod files in the current folder.
            Language::Host(HostLanguage::Fortran) if self.is_gnu() => {
                self.compiler.arg(with_path("-J", &as_typed(folder)));
            }
            _ => {}
        }
        let mut command = self.compiler;
        command.arg(as_typed(&file.path)).arg("-o").arg(as_typed(executable)).args(self.libraries);
        if !self.is_nvcc {
            command.args(split_variable(self.setting, "LDFLAGS"));
        }
        command
    }

    fn is_gnu(&self) -> bool {
        let banner = self.setting.env.output(self.compiler.program(), &["--version"]);
        banner.is_some_and(|banner| banner.starts_with("GNU"))
    }

    fn include(&mut self, dir: &Path) {
        if dir != Path::new("/usr/include") {
            self.compiler.arg(with_path("-I", dir));
        }
    }

    fn link(&mut self, dir: &Path, name: &str) {
        if !toolkits::is_system_dir(dir) {
            self.libraries.push(with_path("-L", dir));
        }
        self.libraries.push(format!("-l{name}").into());
        self.rpath(dir);
    }

    fn rpath(&mut self, dir: &Path) {
        if !toolkits::is_system_dir(dir) {
            self.linker_options(&format!("-rpath={}", dir.display()));
        }
    }

    /// Passes options, with commas between them, on to the linker.
    fn linker_options(&mut self, options: &str) {
        let prefix = if self.is_nvcc { "-Xlinker=" } else { "-Wl," };
        self.libraries.push(format!("{prefix}{options}").into());
    }
}

/// The compiler for a source that uses no MPI, or whose MPI has no wrapper here.
fn host_compiler(setting: &Setting, language: HostLanguage, mpi_is_unknown: bool) -> CommandLine {
    let (variable, usual, of_cray, of_mpi) = match language {
        HostLanguage::C => ("CC", "cc", "cc", "mpicc"),
        HostLanguage::Cxx => ("CXX", "c++", "CC", "mpicxx"),
        HostLanguage::Fortran => ("FC", "gfortran", "ftn", "mpifort"),
    };
    let site_mpi = setting.site.as_ref().and_then(|site| site.mpi);
    let chosen = split_variable(setting, variable);
    if setting.env.get("CRAYPE_VERSION").is_some() || site_mpi == Some(MpiKind::CrayMpich) {
        CommandLine::new([of_cray])
    } else if mpi_is_unknown {
        CommandLine::new([of_mpi])
    } else if chosen.is_empty() {
        CommandLine::new([usual])
    } else {
        CommandLine::new(chosen)
    }
}

/// The arguments in an environment variable such as `CFLAGS`.
fn split_variable(setting: &Setting, name: &str) -> Vec<String> {
    let value = setting.env.get(name).unwrap_or_default();
    // With unbalanced quotes, the compiler gets the whole value and reports it.
    shlex::split(value).unwrap_or_else(|| vec![value.into()])
}
