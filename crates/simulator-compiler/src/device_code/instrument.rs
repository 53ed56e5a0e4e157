//! Puts a check before each instruction of optimised IR that uses memory.
//!
//! The check also translates the address: a device address is one that the host cannot read, and
//! its bytes are elsewhere. Only accesses that are known to be safe keep their address.

use std::{collections::HashMap, fmt::Write, path::Path};

use causes::{Failure, Result};

use super::{
    Vendor,
    ir::{self, Operand, Signature},
    locations::{Location, Locations},
    sites::{Access, Sites},
};

const CHECKS: &str = include_str!("checks.ll");
/// Our headers pass this where a call needs its own site.
const SITE_PLACEHOLDER: &str = "@__simulator_site";
pub(super) const BUILT_IN_VARIABLES: [&str; 4] =
    ["@threadIdx", "@blockIdx", "@blockDim", "@gridDim"];

pub(super) fn instrument(module: &str, headers: &Path, vendor: Vendor) -> Result<String> {
    let locations = Locations::new(module, headers);
    let mut writer = Writer {
        output: CHECKS.into(),
        sites: Sites::default(),
        locals: HashMap::new(),
        location: Location::default(),
        temporaries: 0,
        vendor,
    };
    for line in module.lines() {
        if line.starts_with("define ") {
            writer.locals.clear();
            writer.location = locations.of(line).unwrap_or_default();
        }
        if line.starts_with("  ") && !line.starts_with("   ") {
            writer.instruction(line, &locations).ok_or_else(|| {
                Failure::new("the simulator cannot read an instruction from this clang")
                    .at(&writer.location)
                    .detail(line)
                    .fix("install clang 19, with which the simulator is tested")
            })?;
        } else if !["target ", "source_filename", SITE_PLACEHOLDER]
            .iter()
            .any(|it| line.starts_with(it))
        {
            writer.line(line);
        }
    }
    Ok(writer.output + &writer.sites.definitions())
}

/// A pointer into a variable on the stack.
#[derive(Clone)]
struct Local {
    variable: String,
    size: String,
    has_constant_offset: bool,
}

struct Writer {
    output: String,
    sites: Sites,
    locals: HashMap<String, Local>,
    /// That of the latest instruction that has one.
    location: Location,
    temporaries: usize,
    vendor: Vendor,
}

impl Writer {
    fn line(&mut self, line: &str) {
        let _ = writeln!(self.output, "{line}");
    }

    /// Writes an instruction, and returns the name of its result.
    fn emit(&mut self, instruction: &str) -> String {
        self.temporaries += 1;
        let name = format!("%checked.{}", self.temporaries);
        self.line(&format!("  {name} = {instruction}"));
        name
    }

    fn site(&mut self) -> String {
        self.sites.add(&self.location, Access::Read, 0)
    }

    fn instruction(&mut self, line: &str, locations: &Locations<'_>) -> Option<()> {
        let (result, body) = match line.trim_start().split_once(" = ") {
            Some((result, body)) if result.starts_with('%') => (result, body),
            _ => ("", line.trim_start()),
        };
        let opcode = body.split(' ').next()?;
        let rewrite = match opcode {
            "load" | "store" | "atomicrmw" | "cmpxchg" => Self::memory_instruction,
            "call" | "tail" | "notail" | "musttail" => Self::call,
            "sdiv" | "udiv" | "srem" | "urem" => Self::division,
            _ => {
                self.track_local(result, opcode, body);
                self.line(line);
                return Some(());
            }
        };
        if let Some(location) = locations.of(line) {
            self.location = location;
        }
        let body = rewrite(self, body)?;
        self.line(&if result.is_empty() {
            format!("  {body}")
        } else {
            format!("  {result} = {body}")
        });
        Some(())
    }

    fn track_local(&mut self, result: &str, opcode: &str, body: &str) -> Option<()> {
        let local = match opcode {
            "alloca" => {
                // With a count, an `alloca` has no fixed size.
                let operands = ir::operands(&body[opcode.len()..]);
                let [of_type, next, ..] = operands[..] else { return None };
                let size = next.starts_with("align").then(|| ir::size_of(of_type))?;
                Local { variable: result.into(), size, has_constant_offset: true }
            }
            "bitcast" => self.locals.get(*ir::words(body).get(2)?)?.clone(),
            "getelementptr" => {
                let operands = ir::operands(body);
                let mut local = self.locals.get(&Operand::parse(operands.get(1)?)?.value)?.clone();
                local.has_constant_offset &= !operands[2..].iter().any(|index| index.contains('%'));
                local
            }
            _ => return None,
        };
        self.locals.insert(result.into(), local);
        Some(())
    }

    /// Checks an access, and returns the pointer that it must use.
    fn check(&mut self, pointer: &str, size: &str, access: Access, align: u32) -> String {
        let is_set_by_runtime =
            |symbol: &str| BUILT_IN_VARIABLES.contains(&symbol) || symbol.starts_with("@kernel.");
        if ir::symbols(pointer).any(is_set_by_runtime) {
            return pointer.into();
        }
        let has_constant_size = !size.starts_with('%');
        if let Some(Local { variable, size: length, has_constant_offset }) =
            self.locals.get(pointer)
        {
            if !has_constant_offset || !has_constant_size {
                let site = self.sites.add(&self.location, access, 0);
                self.line(&format!(
                    "  call void @simulator.check_local(ptr {site}, ptr {pointer}, i64 {size}, ptr {variable}, i64 {length})"
                ));
            }
            return pointer.into();
        }
        // AMD's GPUs allow a misaligned access.
        let align_log2 = if self.vendor == Vendor::Nvidia { align.min(16).ilog2() } else { 0 };
        let site = self.sites.add(&self.location, access, align_log2);
        let arguments = format!("ptr {site}, ptr {pointer}, i64 {size}");
        self.emit(&if has_constant_size {
            format!("call ptr @simulator.translate({arguments}, i64 {align_log2})")
        } else {
            format!("call ptr @__simulator_access({arguments})")
        })
    }

    fn memory_instruction(&mut self, body: &str) -> Option<String> {
        const ORDERINGS: [&str; 6] =
            ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
        let operands = ir::operands(body);
        let (first, second) = (ir::words(operands.first()?), ir::words(operands.get(1)?));
        let (is_atomic, is_volatile) = (first.contains(&"atomic"), first.contains(&"volatile"));
        let (of_type, access) = match first[0] {
            "cmpxchg" => (second[0], Access::Synchronizing),
            "atomicrmw" if first.contains(&"xchg") => (second[0], Access::Synchronizing),
            "atomicrmw" => (second[0], Access::Atomic),
            opcode => {
                let access = match (opcode == "load", is_volatile) {
                    _ if is_atomic => Access::Synchronizing,
                    (true, false) => Access::Read,
                    (true, true) => Access::VolatileRead,
                    (false, false) => Access::Write,
                    (false, true) => Access::VolatileWrite,
                };
                (*first.get(1 + usize::from(is_atomic) + usize::from(is_volatile))?, access)
            }
        };
        let is_update = !["load", "store"].contains(&first[0]);
        let (index, words) = if is_update { (0, &first) } else { (1, &second) };
        let start = words.iter().position(|word| *word == "ptr")? + 1;
        let end = words.iter().position(|word| ORDERINGS.contains(word)).unwrap_or(words.len());
        let align = operands.iter().find_map(|it| it.strip_prefix("align ")?.parse().ok())?;

        let pointer = words[start..end].join(" ");
        let checked = self.check(&pointer, &ir::size_of(of_type), access, align);
        let rewritten = [&words[..start], &[&*checked], &words[end..]].concat().join(" ");
        let mut operands = operands.clone();
        operands[index] = &rewritten;
        if !is_atomic && !is_update {
            // Some of the CPU's vector instructions would fault on a misaligned address.
            *operands.iter_mut().find(|it| it.starts_with("align "))? = "align 1";
        }
        Some(operands.join(", "))
    }

    fn call(&mut self, body: &str) -> Option<String> {
        // Only an empty `asm` has no callee.
        let Some(call) = Signature::parse(body) else { return Some(body.into()) };
        let (callee, after) = (call.callee, call.after);
        if callee.starts_with("@llvm.")
            && !callee.starts_with("@llvm.mem")
            && callee != "@llvm.trap"
        {
            return Some(body.into());
        }
        let operands: Vec<_> =
            call.arguments.iter().map(|it| Operand::parse(it)).collect::<Option<_>>()?;
        let mut arguments: Vec<String> = call.arguments.iter().map(|&it| it.into()).collect();
        match callee {
            "@llvm.trap" => {
                return Some(format!("call void @__simulator_trap(ptr {})", self.site()));
            }
            "@printf" => return self.printf(&operands),
            _ if callee.starts_with("@llvm.mem") => {
                let size = &operands.get(2)?.value;
                // The write is checked last, as the runtime may look at its bytes at the next check.
                for (index, access) in [(1, Access::Read), (0, Access::Write)] {
                    let Operand { of_type: "ptr", attributes, value } = &operands[index] else {
                        continue;
                    };
                    let align = attributes.iter().skip_while(|word| **word != "align").nth(1);
                    let align = align.and_then(|bytes| bytes.parse().ok()).unwrap_or(1);
                    arguments[index] = format!("ptr {}", self.check(value, size, access, align));
                }
            }
            _ => {
                for (operand, argument) in operands.iter().zip(&mut arguments) {
                    if operand.value == SITE_PLACEHOLDER {
                        *argument = format!("ptr {}", self.site());
                    } else if let Some(of_type) = operand.attribute("byval") {
                        // The call itself copies such an argument.
                        let checked =
                            self.check(&operand.value, &ir::size_of(of_type), Access::Read, 1);
                        *argument = format!("ptr {} {checked}", operand.attributes.join(" "));
                    }
                }
            }
        }
        Some(format!("{}{callee}({}){after}", call.before, arguments.join(", ")))
    }

    fn printf(&mut self, operands: &[Operand<'_>]) -> Option<String> {
        let (format, arguments) = operands.split_first()?;
        for Operand { of_type, value, .. } in arguments {
            let conversion = match *of_type {
                "ptr" => "ptrtoint",
                "double" | "i64" => "bitcast",
                "i32" | "i16" | "i8" | "i1" => "zext",
                // No conversion can print a struct, and clang has warned of it.
                _ => continue,
            };
            let bits = self.emit(&format!("{conversion} {of_type} {value} to i64"));
            self.line(&format!("  call void @__simulator_printf_argument(i64 {bits})"));
        }
        Some(format!("call i32 @__simulator_printf(ptr {}, ptr {})", self.site(), format.value))
    }

    /// A GPU does not trap on a division by zero, so the CPU must not see one.
    fn division(&mut self, body: &str) -> Option<String> {
        let mut operands = ir::operands(body);
        let of_type = *ir::words(operands[0]).iter().find(|word| word.starts_with(['i', '<']))?;
        let divisor = *operands.get(1)?;
        if !divisor.starts_with('%') || of_type.starts_with('<') {
            return Some(body.into());
        }
        let (site, is_zero) = (self.site(), self.emit(&format!("icmp eq {of_type} {divisor}, 0")));
        self.line(&format!("  call void @simulator.check_divisor(ptr {site}, i1 {is_zero})"));
        let safe = self.emit(&format!("select i1 {is_zero}, {of_type} 1, {of_type} {divisor}"));
        operands[1] = &safe;
        Some(operands.join(", "))
    }
}
