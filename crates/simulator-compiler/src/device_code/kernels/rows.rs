//! Makes a kernel whose threads never wait run a whole row of them, along x, in one call.

use super::{
    super::{
        instrument::BUILT_IN_VARIABLES,
        ir::{self, Signature},
    },
    callees, first_block, rename_predecessor,
};

const EPILOGUE: &str = "\
row.next:
  %row.x = load i32, ptr @threadIdx
  %row.next_x = add i32 %row.x, 1
  %row.width = load i32, ptr @blockDim, !invariant.load !{}
  %row.has_more = icmp ult i32 %row.next_x, %row.width
  br i1 %row.has_more, label %row.advance, label %row.end
row.advance:
  store i32 %row.next_x, ptr @threadIdx
  br label %row.thread
row.end:
  ret void
}";

/// A thread may wait in any call of its own, and at any volatile or atomic access.
pub(super) fn never_waits(kernel: &str) -> bool {
    let is_harmless = |callee: &str| {
        ["@llvm.", "@simulator.", "@__simulator_access"].iter().any(|it| callee.starts_with(it))
    };
    let polls = |line: &str| {
        line.starts_with("  ")
            && [" volatile ", " atomic", " cmpxchg "].iter().any(|it| line.contains(it))
    };
    callees(kernel).all(is_harmless) && !kernel.lines().any(polls)
}

pub(super) fn rewrite(piece: &str) -> String {
    let (mut lines, mut block) = (Vec::new(), String::new());
    let mut is_before_loop = false;
    for line in piece.lines() {
        // An `alloca` inside the loop would take more of the stack for each thread.
        if is_before_loop && !line.contains(" = alloca ") {
            lines.push("  br label %row.thread\nrow.thread:".into());
            is_before_loop = false;
        }
        if let Some(definition) =
            line.starts_with("define ").then(|| Signature::parse(line)).flatten()
        {
            (block, is_before_loop) = (first_block(&definition), true);
        }
        lines.push(match line {
            "}" => EPILOGUE.into(),
            _ if line.starts_with("  ret void") => "  br label %row.next".into(),
            _ if is_same_for_row(line) => format!("{line}, !invariant.load !{{}}"),
            _ => line.into(),
        });
    }
    rename_predecessor(&mut lines, &block, "row.thread");
    lines.join("\n") + "\n"
}

/// Whether it loads a built-in variable other than `threadIdx.x`, and so can leave the loop.
fn is_same_for_row(instruction: &str) -> bool {
    instruction.contains(" = load ")
        && ir::symbols(instruction).any(|symbol| BUILT_IN_VARIABLES.contains(&symbol))
        && !instruction.contains(", ptr @threadIdx,")
}
