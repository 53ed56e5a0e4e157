//! Finds an instruction's file and line in the IR's debug metadata.

use std::{
    collections::HashMap,
    env,
    ffi::OsString,
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
};

use super::ir;

#[derive(Clone, Debug, Default)]
pub(super) struct Location {
    pub(super) file: PathBuf,
    pub(super) line: u32,
    /// The line and column in each function into which it was inlined, from the outermost.
    pub(super) path: Vec<(u32, u32)>,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

pub(super) struct Locations<'a> {
    nodes: HashMap<&'a str, &'a str>,
    headers: &'a Path,
    working_dir: PathBuf,
}

impl<'a> Locations<'a> {
    pub(super) fn new(module: &'a str, headers: &'a Path) -> Self {
        let nodes = module.lines().filter(|line| line.starts_with('!'));
        let nodes = nodes.filter_map(|line| line.split_once(" = ")).collect();
        Self { nodes, headers, working_dir: env::current_dir().unwrap_or_default() }
    }

    /// The name in the source of the function that this line defines.
    pub(super) fn function_name(&self, definition: &str) -> Option<Vec<u8>> {
        self.field(attached(definition)?, "name").map(ir::unquote)
    }

    /// Where an instruction is in the user's own code. One from a library's header is at its call.
    pub(super) fn of(&self, instruction: &str) -> Option<Location> {
        let number = |node, name| self.field(node, name).and_then(|text| text.parse().ok());
        let (mut frames, mut path) = (Vec::new(), Vec::new());
        let mut next = attached(instruction);
        while let Some(node) = next {
            let line = number(node, "line").unwrap_or(0);
            path.insert(0, (line, number(node, "column").unwrap_or(0)));
            // The optimiser gives line 0 to an instruction that stands for several.
            frames.extend(self.file_of(node).filter(|_| line > 0).map(|file| (file, line)));
            next = self.field(node, "inlinedAt");
        }
        let is_library = |file: &Path| file.starts_with(self.headers) || file.starts_with("/usr");
        let (file, line) = frames.iter().find(|(file, _)| !is_library(file)).or(frames.last())?;
        let file = file.strip_prefix(&self.working_dir).unwrap_or(file).into();
        Some(Location { file, line: *line, path })
    }

    fn file_of(&self, node: &str) -> Option<PathBuf> {
        let file =
            self.field(node, "file").or_else(|| self.field(self.field(node, "scope")?, "file"))?;
        let part = |name| self.field(file, name).map(|text| OsString::from_vec(ir::unquote(text)));
        Some(Path::new(&part("directory")?).join(part("filename")?))
    }

    fn field(&self, node: &str, name: &str) -> Option<&'a str> {
        let fields = self.nodes.get(node)?.split_once('(')?.1.strip_suffix(')')?;
        ir::operands(fields).into_iter().find_map(|it| it.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// The node that follows `!dbg`.
fn attached(line: &str) -> Option<&str> {
    line.rsplit_once("!dbg ")?.1.split([',', ' ']).next()
}
