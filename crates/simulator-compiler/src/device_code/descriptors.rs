//! The tables by which the runtime finds a code object's kernels and variables.
//! `tables.ll` has their types, and the simulator's `kernel/abi.rs` reads them.

use std::{collections::BTreeSet, fmt::Write};

use super::ir::{self, Operand};

/// The unused bytes after each variable. Half are its own, and half come before the next one.
const GAP: &str = "[8192 x i8]";
const TYPES: &str = include_str!("tables.ll");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Global,
    Shared,
    DynamicShared,
}

pub(super) struct Kernel<'a> {
    pub(super) symbol: &'a str,
    pub(super) name: Vec<u8>,
    pub(super) parameters: Vec<&'a str>,
    /// The symbols that it uses.
    pub(super) reaches: BTreeSet<&'a str>,
    pub(super) max_threads: Option<u32>,
}

#[derive(Default)]
pub(super) struct Descriptors {
    definitions: String,
    kernels: Vec<String>,
    variables: Vec<String>,
    /// The symbol and size of each `__shared__` variable.
    shared: Vec<(String, String)>,
    strings: usize,
}

impl Descriptors {
    /// Records a global if it is a variable, and returns its definition with a gap after it.
    pub(super) fn add_global(&mut self, line: &str, storage: Storage) -> String {
        let mut parts = ir::operands(line);
        let words = ir::words(parts[0]);
        let symbol = words[0];
        if storage == Storage::DynamicShared {
            return format!("{symbol} = internal alias i8, ptr @__simulator_dynamic_shared");
        }
        let is_variable = |word: &&str| ["global", "externally_initialized"].contains(word);
        let keyword = words.iter().position(|word| ["global", "constant"].contains(word));
        let Some((keyword, [of_type, value @ ..])) = keyword.map(|at| (at, &words[at + 1..]))
        else {
            return line.into();
        };
        if value.is_empty() || !words.iter().any(is_variable) {
            return line.into();
        }
        let (name, size) = (self.string(&ir::unquote(symbol)), ir::size_of(of_type));
        let kind = storage as u8;
        self.variables
            .push(format!("%Variable {{ ptr {name}, ptr {symbol}, i64 {size}, i64 {kind} }}"));
        if storage == Storage::Shared {
            self.shared.push((symbol.into(), size));
        }
        let value = if value == ["undef"] { "zeroinitializer".into() } else { value.join(" ") };
        let padded = format!(
            "{} global {{ {of_type}, {GAP} }} {{ {of_type} {value}, {GAP} zeroinitializer }}",
            words[..keyword].join(" ")
        );
        parts[0] = &padded;
        // A section of its own would take it away from the gap before it.
        parts.retain(|part| !part.starts_with("comdat"));
        parts.join(", ")
    }

    /// Adds a kernel's record, and an entry that calls it with the arguments in global cells.
    pub(super) fn add_kernel(&mut self, kernel: &Kernel<'_>) {
        let prefix = format!("kernel.{}", self.kernels.len());
        let (mut loads, mut arguments, mut records) = (String::new(), Vec::new(), Vec::new());
        let parameters = kernel.parameters.iter().filter_map(|text| Operand::parse(text));
        for (index, parameter) in parameters.enumerate() {
            let cell = format!("@{prefix}.parameter.{index}");
            let by_reference = parameter.attribute("byref");
            let of_type = by_reference.unwrap_or(parameter.of_type);
            let stated = parameter.attributes.iter().skip_while(|word| **word != "align").nth(1);
            let align = match stated.filter(|_| by_reference.is_some()) {
                Some(stated) => stated.to_string(),
                None => ir::align_of(of_type),
            };
            let _ = writeln!(
                self.definitions,
                "{cell} = internal global {of_type} zeroinitializer, section \"simulator_arguments\", align 128"
            );
            let size = ir::size_of(of_type);
            records.push(format!("%Parameter {{ ptr {cell}, i64 {size}, i64 {align} }}"));
            if by_reference.is_some() {
                arguments.push(format!("ptr byref({of_type}) {cell}"));
            } else {
                let _ = writeln!(loads, "  %argument.{index} = load {of_type}, ptr {cell}");
                arguments.push(format!("{of_type} %argument.{index}"));
            }
        }
        // The kernel is not inlined, so that a debugger can stop in it by its name.
        let (symbol, arguments, count) = (kernel.symbol, arguments.join(", "), records.len());
        let _ = write!(
            self.definitions,
            "define internal void @{prefix}.entry() {{\n{loads}  \
               tail call void {symbol}({arguments}) noinline\n  ret void\n}}\n\
             @{prefix}.records = private constant [{count} x %Parameter] [{}]\n",
            records.join(", ")
        );
        let used = self.shared.iter().filter(|(symbol, _)| kernel.reaches.contains(&**symbol));
        let shared_bytes =
            used.fold("0".into(), |sum: String, (_, size)| format!("add (i64 {sum}, i64 {size})"));
        let (symbol, name) = (self.string(&ir::unquote(symbol)), self.string(&kernel.name));
        self.kernels.push(format!(
            "%Kernel {{ ptr {symbol}, ptr {name}, ptr @{prefix}.entry, ptr @{prefix}.records, \
             ptr getelementptr (%Parameter, ptr @{prefix}.records, i64 {count}), i64 {shared_bytes}, i64 {} }}",
            kernel.max_threads.unwrap_or(0)
        ));
    }

    /// The whole module. The linker joins each table with those of other files, by its section.
    pub(super) fn around(&self, module: &str) -> String {
        let table = |name: &str, record: &str, records: &[String]| {
            let (count, records) = (records.len(), records.join(", "));
            format!(
                "@simulator.{name} = private global [{count} x {record}] [{records}], section \"simulator_{name}\", align 8\n"
            )
        };
        let kernels = table("kernels", "%Kernel", &self.kernels);
        let variables = table("variables", "%Variable", &self.variables);
        [TYPES, module, &self.definitions, &kernels, &variables].concat()
    }

    fn string(&mut self, bytes: &[u8]) -> String {
        self.strings += 1;
        let name = format!("@name.{}", self.strings);
        self.definitions += &ir::string(&name, bytes);
        name
    }
}
