//! Turns a recorded stack into the line of the user's own code that made the call.

mod ownership;

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::HashMap,
    fmt,
    path::{Path, PathBuf},
    rc::Rc,
};

use addr2line::Loader;
use serde::Serialize;

use crate::model::{Frame, Process, StackId};

/// A place in the source, as far as the program's debug information tells it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Location {
    /// The source file's path.
    pub file: Option<String>,
    /// The line in it.
    pub line: Option<u32>,
    /// The function's name.
    pub function: Option<String>,
}

/// Such as `heat.c:37`, or `in exchange` with no debug information.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_ref().zip(self.line), &self.function) {
            (Some((file, line)), _) => write!(f, "{}:{line}", files::name_of(Path::new(file))),
            (None, Some(function)) => write!(f, "in {function}"),
            (None, None) => f.write_str("at an unknown place"),
        }
    }
}

/// One function in a stack. An address stands for several where the compiler inlined calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceFrame {
    pub(crate) location: Location,
    /// The file name of its executable or library. Python code has none.
    pub(crate) module: Option<Rc<str>>,
    /// Whether the user wrote it, and not the authors of MPI, a compiler or a library.
    pub(crate) is_own: bool,
}

/// Reads each module's debug information once, for all ranks.
#[derive(Default)]
pub struct Symbols {
    modules: RefCell<HashMap<PathBuf, Module>>,
}

impl Symbols {
    /// The innermost frame of `stack` that is the user's own, and has a line if any has one.
    pub(crate) fn locate(&self, process: &Process, stack: StackId) -> Location {
        let mut own = self.resolve(process, stack, false);
        own.retain(|frame| frame.is_own);
        let with_line = own.iter().find(|frame| frame.location.line.is_some());
        let best = with_line.or_else(|| own.iter().find(|frame| frame.location.function.is_some()));
        best.map(|frame| frame.location.clone()).unwrap_or_default()
    }

    /// The whole stack, with the innermost function first.
    pub(crate) fn frames(&self, process: &Process, stack: StackId) -> Vec<SourceFrame> {
        self.resolve(process, stack, true)
    }

    /// A library can take long to read, so that is done only `with_libraries`.
    fn resolve(&self, process: &Process, stack: StackId, with_libraries: bool) -> Vec<SourceFrame> {
        let mut modules = self.modules.borrow_mut();
        let mut frames = Vec::new();
        for frame in process.frames(stack) {
            match frame {
                Frame::Python { file, line, function } => frames.push(SourceFrame {
                    location: Location {
                        file: Some(file.clone()),
                        line: Some(*line),
                        function: Some(function.clone()),
                    },
                    module: None,
                    is_own: !ownership::is_python_library(file),
                }),
                Frame::Native { module, address } => {
                    let Some(path) = process.modules.get(*module as usize) else { continue };
                    if !modules.contains_key(path) {
                        modules.insert(path.clone(), Module::new(path));
                    }
                    let module = modules.get_mut(path).filter(|it| it.is_own || with_libraries);
                    frames.extend_from_slice(module.map_or(&[], |it| it.frames_at(*address)));
                }
            }
        }
        ownership::disown_kernel_proxies(&mut frames);
        frames
    }
}

/// A function's or a kernel's name as the source has it, with its parameters if the linker knows them.
pub(crate) fn demangle(name: &str) -> String {
    addr2line::demangle_auto(name.into(), None).into_owned()
}

/// An executable or a shared library.
struct Module {
    path: PathBuf,
    is_own: bool,
    /// It is read at the first look-up, and is then `None` if the file is gone or damaged.
    loader: std::cell::OnceCell<Option<Loader>>,
    frames: HashMap<u64, Vec<SourceFrame>>,
}

impl Module {
    fn new(path: &Path) -> Self {
        let is_own = !ownership::is_library(path);
        Self { path: path.into(), is_own, loader: Default::default(), frames: HashMap::new() }
    }

    fn frames_at(&mut self, address: u64) -> &[SourceFrame] {
        self.frames.entry(address).or_insert_with(|| {
            // Opening anything but a plain file could block.
            let load = || self.path.is_file().then(|| Loader::new(&self.path).ok()).flatten();
            let locations = match self.loader.get_or_init(load) {
                Some(loader) => locations_at(loader, address),
                None => vec![Location::default()],
            };
            let module = Some(files::name_of(&self.path).into());
            let frame = |location: Location| SourceFrame {
                is_own: self.is_own && !ownership::is_library_code(&location),
                module: module.clone(),
                location,
            };
            locations.into_iter().map(frame).collect()
        })
    }
}

/// The function at `address` and those that it is inlined in. There is always at least one.
fn locations_at(loader: &Loader, address: u64) -> Vec<Location> {
    let mut locations = Vec::new();
    if let Ok(mut frames) = loader.find_frames(address) {
        while let Ok(Some(frame)) = frames.next() {
            let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
            let (file, line) = frame.location.map_or((None, None), |at| (at.file, at.line));
            locations.push(Location {
                file: file.map(Into::into),
                // Line 0 marks code that belongs to no line.
                line: line.filter(|&line| line != 0),
                function: name.as_deref().map(function_name),
            });
        }
    }
    if locations.is_empty() {
        locations.push(Location::default());
    }
    // With no debug information, the symbol table still names the outermost function.
    if let Some(Location { function: function @ None, .. }) = locations.last_mut() {
        *function = loader.find_symbol(address).map(function_name);
    }
    locations
}

/// The name that the user gave a function, from the linker's name for it.
fn function_name(symbol: &str) -> String {
    // gfortran's names for the main program, and for a module's procedure.
    if symbol == "MAIN__" {
        return "the main program".into();
    }
    if let Some((module, procedure)) = symbol.strip_prefix("__").and_then(|s| s.split_once("_MOD_"))
    {
        return format!("{module}::{procedure}");
    }
    match addr2line::demangle_auto(Cow::Borrowed(symbol), None) {
        // GCC marks its specialised copies of a function, as in `solve.constprop.0`.
        Cow::Borrowed(plain) => plain.split('.').next().unwrap_or(plain).into(),
        Cow::Owned(demangled) => demangled,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_has_the_name_that_its_author_gave_it() {
        assert_eq!(function_name("exchange.constprop.0"), "exchange");
        assert_eq!(function_name("__halo_MOD_exchange"), "halo::exchange");
        assert_eq!(function_name("_ZN4Mesh8exchangeEi"), "Mesh::exchange(int)");
        assert_eq!(function_name("_ZN4heat8exchange17h0123456789abcdefE"), "heat::exchange");
    }

    #[test]
    fn a_module_that_is_gone_or_is_no_program_gives_an_unknown_place() {
        let frames = (0..4).map(|module| Frame::Native { module, address: 0x1000 }).collect();
        let modules = ["/nonexistent/heat", "/dev/zero", file!()].map(Into::into).into();
        let process = Process { stacks: vec![frames], modules, ..Process::default() };
        let location = Symbols::default().locate(&process, StackId(0));
        assert_eq!(location.to_string(), "at an unknown place");
    }
}
