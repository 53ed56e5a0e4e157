//! Makes a kernel a coroutine, as in C++20, that returns at each `__syncthreads()`.
//!
//! A thread can wait anywhere by switching stacks, but that takes ten times as long as a return.
//! LLVM does the work: it cuts the kernel at each marked point, and keeps the values that live
//! across it in a frame. A barrier in a function that was not inlined still switches stacks.

use std::collections::HashMap;

use super::ir::{self, Signature};

const BARRIER: &str = "@__simulator_synchronize";

const DECLARATIONS: &str = "\
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare i1 @llvm.coro.end(ptr, i1)
declare ptr @__simulator_allocate_frame(i64) nounwind nonlazybind";

/// Nothing uses the promise, but LLVM 19 crashes on a coroutine with debug information and none.
const PROLOGUE: &str = "
  %frame.promise = alloca i8
  %frame.id = call token @llvm.coro.id(i32 0, ptr %frame.promise, ptr null, ptr null)
  %frame.size = call i64 @llvm.coro.size.i64()
  %frame.memory = call ptr @__simulator_allocate_frame(i64 %frame.size)
  %frame = call ptr @llvm.coro.begin(token %frame.id, ptr %frame.memory)";

const EPILOGUE: &str = "\
frame.leave:
  %frame.ended = call i1 @llvm.coro.end(ptr %frame, i1 false)
  ret void
}";

pub(super) fn make_resumable(module: &str) -> String {
    // Each piece ends with a function, and starts with whatever stands before it.
    let pieces = || module.split_inclusive("\n}\n");
    let entries =
        pieces().filter(|piece| defined_by(piece).is_some_and(|it| it.starts_with("@kernel.")));
    let kernels: Vec<&str> = entries.flat_map(str::lines).filter_map(callee_of).collect();

    let mut output = format!("{DECLARATIONS}\n");
    for piece in pieces() {
        let is_kernel = defined_by(piece).is_some_and(|symbol| kernels.contains(&symbol));
        if is_kernel && piece.lines().any(|line| callee_of(line) == Some(BARRIER)) {
            output += &as_coroutine(piece);
        } else {
            output += piece;
        }
    }
    output
}

fn defined_by(piece: &str) -> Option<&str> {
    ir::symbols(piece.lines().find(|line| line.starts_with("define "))?).next()
}

fn callee_of(line: &str) -> Option<&str> {
    ir::symbols(line.strip_prefix("  ")?.split_once("call void ")?.1).next()
}

fn as_coroutine(piece: &str) -> String {
    // A barrier cuts its basic block in two, and a phi must name the part that jumps to it.
    let mut last_parts: HashMap<String, String> = HashMap::new();
    let (mut lines, mut block) = (Vec::new(), String::new());
    for (number, line) in piece.lines().enumerate() {
        lines.push(match Signature::parse(line) {
            Some(Signature { arguments, .. }) if line.starts_with("define ") => {
                // The first block has no label, and takes the number after the parameters'.
                block = arguments.len().to_string();
                let (start, attributes) = line.split_at(line.rfind(" #").unwrap_or(0));
                format!("{start} presplitcoroutine{attributes}{PROLOGUE}")
            }
            Some(Signature { callee: BARRIER, arguments, .. }) if line.starts_with("  ") => {
                last_parts.insert(block.clone(), format!("resumed.{number}"));
                format!(
                    "  store {}, ptr @__simulator_barrier_reached\n  \
                     %suspend.{number} = call i8 @llvm.coro.suspend(token none, i1 false)\n  \
                     switch i8 %suspend.{number}, label %frame.leave [i8 0, label %resumed.{number}]\n\
                     resumed.{number}:",
                    arguments.join(", ")
                )
            }
            _ if line.starts_with("  ret void") => "  br label %frame.leave".into(),
            _ if line == "}" => EPILOGUE.into(),
            _ => {
                let first_word = ir::words(line).first().copied().unwrap_or_default();
                if let Some(label) = first_word.strip_suffix(':') {
                    block = label.into();
                }
                line.into()
            }
        });
    }
    for phi in lines.iter_mut().filter(|line| line.contains(" = phi ")) {
        for (block, last_part) in &last_parts {
            *phi = phi.replace(&format!(", %{block} ]"), &format!(", %{last_part} ]"));
        }
    }
    lines.join("\n") + "\n"
}
