//! Turns the IR that clang's front end wrote for a GPU into IR for this CPU.
//!
//! The front end targets AMD's GPUs for both vendors' source. That IR marks kernels and shared
//! memory, and gives each of a kernel's parameters whole, which a CPU's calling convention would not.
//! Nothing has been optimised yet, so the rest is ordinary IR once its address spaces are removed.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use causes::{Failure, Result};

use super::{
    descriptors::{Descriptors, Kernel, Storage},
    ir::{self, Signature},
    locations::Locations,
};

/// Without `sanitize_thread`, the optimiser may add loads that the source lacks, which would then
/// seem to race. The stack size is what the runtime's stacks leave room for.
const ATTRIBUTES: &str = r#"sanitize_thread "no-builtin-strlen" "warn-stack-size"="190000""#;

pub(super) fn retarget(module: &str, headers: &Path, is_relocatable: bool) -> Result<String> {
    let locations = Locations::new(module, headers);
    let mut descriptors = Descriptors::default();
    let mut output = String::new();
    let mut function = "";
    let mut uses: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    let mut kernels = Vec::new();
    let mut intrinsics = BTreeSet::new();

    for line in module.lines() {
        if line.starts_with("target ") || line.starts_with("source_filename") {
            continue;
        }
        let mut flat = without_gpu_syntax(line);
        if line.starts_with("define ") {
            function = ir::symbols(line).next().unwrap_or_default();
            if line.contains(" amdgpu_kernel ") {
                kernels.push((function, line, flat.clone()));
            }
        } else if line.starts_with("  ") {
            refuse_gpu_instructions(line, &locations)?;
            uses.entry(function).or_default().extend(ir::symbols(line));
            flat = saturating(&flat, &mut intrinsics).unwrap_or(flat);
        } else if line.starts_with("declare ") && !is_cpp_function(line) {
            // The runtime supplies its own functions and libm's, and a hidden symbol would not link.
            flat = flat.replacen(" hidden ", " ", 1).replacen(" protected ", " ", 1);
        } else if line.starts_with("attributes ") {
            flat = with_cpu_attributes(line);
        } else if let Some(alias) = alias_of_renamed(line, module) {
            flat = alias;
        } else if line.starts_with('@') && !line.starts_with("@llvm.") {
            flat = descriptors.add_global(&flat, storage_of(line));
        }
        output += &flat;
        output.push('\n');
    }
    output.extend(intrinsics);
    if !is_relocatable {
        refuse_undefined(module, &locations)?;
    }
    for (symbol, original, flat) in &kernels {
        let Some(signature) = Signature::parse(flat) else { continue };
        descriptors.add_kernel(&Kernel {
            symbol,
            name: locations.function_name(original).unwrap_or_else(|| ir::unquote(symbol)),
            parameters: signature.arguments,
            reaches: reachable(symbol, &uses),
            max_threads: launch_bound(module, signature.after),
        });
    }
    Ok(descriptors.around(&output))
}

fn is_cpp_function(line: &str) -> bool {
    line.starts_with("declare ") && line.contains(" @_Z")
}

/// With -fgpu-rdc, clang renames a static variable once it sees the host use it. A kernel that it
/// compiled before that still has the old name.
fn alias_of_renamed(line: &str, module: &str) -> Option<String> {
    let old = line.split_once(" = external ")?.0;
    let new = ir::symbols(&module[module.find(&format!("\n{old}.static."))?..]).next()?;
    Some(format!("{old} = internal alias i8, ptr {new}"))
}

fn storage_of(global: &str) -> Storage {
    let before_type = global.split(" global ").next().unwrap_or_default();
    match (before_type.contains("addrspace(3)"), before_type.contains("= external ")) {
        (true, true) => Storage::DynamicShared,
        (true, false) => Storage::Shared,
        (false, _) => Storage::Global,
    }
}

fn without_gpu_syntax(line: &str) -> String {
    let mut line = line.to_owned();
    if line.starts_with("  ") {
        remove_all(&mut line, " syncscope(", ")");
    }
    ir::edit_unquoted(&line, |part| {
        let mut part = part.replace("addrspacecast", "bitcast").replace(" amdgpu_kernel ", " ");
        remove_all(&mut part, ", addrspace(", ")");
        remove_all(&mut part, " addrspace(", ")");
        if part.contains("DW_OP_xderef") {
            remove_all(&mut part, "DW_OP_constu", "DW_OP_xderef");
            part = part.replace("(, ", "(");
        }
        part
    })
}

/// A GPU clamps a float that does not fit an integer, and turns NaN into 0. A CPU does neither.
fn saturating(instruction: &str, declarations: &mut BTreeSet<String>) -> Option<String> {
    let (result, rest) = instruction.split_once(" = fpto")?;
    let (cast, metadata) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
    let [sign, from, value, "to", to @ ("i32" | "i64")] = ir::words(cast)[..] else { return None };
    let bits = [("float", 32), ("double", 64)].iter().find(|(name, _)| *name == from)?.1;
    let intrinsic = format!("{to} @llvm.fpto{sign}.sat.{to}.f{bits}");
    declarations.insert(format!("declare {intrinsic}({from})\n"));
    Some(format!("{result} = call {intrinsic}({from} {value}){metadata}"))
}

/// Removes each stretch from `start` to the next `end`.
fn remove_all(text: &mut String, start: &str, end: &str) {
    while let Some(from) = text.find(start) {
        let Some(length) = text[from..].find(end) else { return };
        text.replace_range(from..from + length + end.len(), "");
    }
}

fn with_cpu_attributes(line: &str) -> String {
    let Some((name, list)) = line.split_once(" = { ") else { return line.into() };
    let mut attributes = ir::words(list.trim_end_matches('}'));
    attributes.retain(|it| !it.starts_with("\"target-") && !it.starts_with("\"amdgpu-"));
    // Clang gives this to each function that it compiles, and to no call or intrinsic.
    if list.contains("\"target-cpu\"") {
        attributes.push(ATTRIBUTES);
    }
    format!("{name} = {{ {} }}", attributes.join(" "))
}

/// `__launch_bounds__` becomes an attribute, which without it holds the hardware's own limit.
fn launch_bound(module: &str, after_parameters: &str) -> Option<u32> {
    let group = after_parameters.split(' ').find(|word| word.starts_with('#'))?;
    let start = format!("attributes {group} =");
    let attributes = module.lines().find(|line| line.starts_with(&start))?;
    let bound = attributes.split_once("\"amdgpu-flat-work-group-size\"=\"1,")?.1;
    bound.split('"').next()?.parse().ok().filter(|&threads| threads < 1024)
}

/// The functions and globals that a kernel uses, itself or through what it calls.
fn reachable<'a>(kernel: &'a str, uses: &HashMap<&str, BTreeSet<&'a str>>) -> BTreeSet<&'a str> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![kernel]);
    while let Some(symbol) = pending.pop() {
        let used = uses.get(symbol).into_iter().flatten();
        pending.extend(used.filter(|used| reached.insert(**used)));
    }
    reached
}

fn at_line(failure: Failure, instruction: &str, locations: &Locations<'_>) -> Failure {
    match locations.of(instruction) {
        Some(location) => failure.at(location),
        None => failure,
    }
}

fn refuse_gpu_instructions(instruction: &str, locations: &Locations<'_>) -> Result {
    // An empty `asm` only keeps the compiler from moving code, on any processor.
    let has_assembly = instruction.contains(" asm ")
        && instruction.split('"').nth(1).is_some_and(|code| !code.is_empty());
    let what = match instruction {
        _ if has_assembly => "inline assembly",
        _ if instruction.contains("@llvm.amdgcn.") => "AMD's __builtin_amdgcn functions",
        _ => return Ok(()),
    };
    let failure = Failure::new(format!("the simulator cannot run {what}"))
        .fix("write it in plain C++ under `#ifdef __SIMULATOR__`, or use a real GPU");
    Err(at_line(failure, instruction, locations))
}

/// The device code of each file is linked by itself, so all that it uses must be in it.
fn refuse_undefined(module: &str, locations: &Locations<'_>) -> Result {
    let is_external_data = |line: &str| {
        line.starts_with('@')
            && line.contains(" = external ")
            && storage_of(line) == Storage::Global
    };
    let undefined = module.lines().filter(|line| is_external_data(line) || is_cpp_function(line));
    for symbol in undefined.filter_map(|line| ir::symbols(line).next()) {
        let mut users = module.lines().filter(|line| line.starts_with("  "));
        let user = users.find(|line| ir::symbols(line).any(|used| used == symbol));
        if let Some(user) = user.filter(|_| !symbol.starts_with("@__simulator_")) {
            let what = format!("undefined symbol in device code: {}", &symbol[1..]);
            let failure = Failure::new(what).fix(
                "define it in this file or a header, or compile and link all files with \
                 -rdc=true (nvcc) or -fgpu-rdc (hipcc)",
            );
            return Err(at_line(failure, user, locations));
        }
    }
    Ok(())
}
