//! Makes a kernel a coroutine, as in C++20, that returns at each `__syncthreads()`.
//!
//! A thread can wait anywhere by switching stacks, but that takes ten times as long as a return.
//! LLVM does the work: it cuts the kernel at each marked point, and keeps the values that live
//! across it in a frame. A barrier in a function that was not inlined still switches stacks.

use std::collections::HashMap;

use super::{
    super::ir::{self, Signature},
    first_block, rename_predecessor,
};

pub(super) const BARRIER: &str = "@__simulator_synchronize";

pub(super) const DECLARATIONS: &str = "\
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare i1 @llvm.coro.end(ptr, i1)
declare ptr @__simulator_allocate_frame(i64) nounwind nonlazybind
@__simulator_latest_frame = weak hidden global ptr null, section \"simulator_arguments\"";

/// Nothing uses the promise, but LLVM 19 crashes on a coroutine with debug information and none.
/// The store shows the optimiser that the frame outlives the call, so that it keeps what is put there.
const PROLOGUE: &str = "
  %frame.promise = alloca i8
  %frame.id = call token @llvm.coro.id(i32 0, ptr %frame.promise, ptr null, ptr null)
  %frame.size = call i64 @llvm.coro.size.i64()
  %frame.memory = call ptr @__simulator_allocate_frame(i64 %frame.size)
  %frame = call ptr @llvm.coro.begin(token %frame.id, ptr %frame.memory)
  store ptr %frame, ptr @__simulator_latest_frame";

/// The call's result has no name, as in LLVM 22 and later there is none.
const EPILOGUE: &str = "\
frame.leave:
  call i1 @llvm.coro.end(ptr %frame, i1 false)
  ret void
}";

pub(super) fn rewrite(piece: &str) -> String {
    let mut last_parts: HashMap<String, String> = HashMap::new();
    let (mut lines, mut block) = (Vec::new(), String::new());
    for (number, line) in piece.lines().enumerate() {
        lines.push(match Signature::parse(line) {
            Some(definition) if line.starts_with("define ") => {
                block = first_block(&definition);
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
    for (block, last_part) in &last_parts {
        rename_predecessor(&mut lines, block, last_part);
    }
    lines.join("\n") + "\n"
}
