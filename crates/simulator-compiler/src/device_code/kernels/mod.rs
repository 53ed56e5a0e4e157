//! Reshapes optimised kernels, so that the runtime spends less time between their threads.
//! A kernel runs rightly without this, and a debug build is left as it is.

mod coroutine;
mod rows;

use super::ir::{self, Signature};

pub(super) fn reshape(module: &str) -> String {
    // Each piece ends with a function, and starts with whatever stands before it.
    let pieces = || module.split_inclusive("\n}\n");
    let is_entry = |piece: &&str| defined_by(piece).is_some_and(|it| it.starts_with("@kernel."));
    let kernels: Vec<&str> = pieces().filter(is_entry).flat_map(callees).collect();

    let mut output = format!("{}\n", coroutine::DECLARATIONS);
    for piece in pieces() {
        if !defined_by(piece).is_some_and(|symbol| kernels.contains(&symbol)) {
            output += piece;
        } else if callees(piece).any(|callee| callee == coroutine::BARRIER) {
            output += &coroutine::rewrite(piece);
        } else if rows::never_waits(piece) {
            output += &rows::rewrite(piece);
        } else {
            output += piece;
        }
    }
    output
}

fn defined_by(piece: &str) -> Option<&str> {
    ir::symbols(piece.lines().find(|line| line.starts_with("define "))?).next()
}

fn callees(piece: &str) -> impl Iterator<Item = &str> {
    let calls = piece.lines().filter(|line| line.starts_with("  ") && line.contains(" call "));
    calls.filter_map(|line| Some(Signature::parse(line)?.callee))
}

/// A function's first block has no label, and takes the number after its parameters'.
fn first_block(definition: &Signature<'_>) -> String {
    definition.arguments.len().to_string()
}

/// After a basic block is cut in two, the phis that named it must name its last part.
fn rename_predecessor(lines: &mut [String], block: &str, last_part: &str) {
    for phi in lines.iter_mut().filter(|line| line.contains(" = phi ")) {
        *phi = phi.replace(&format!(", %{block} ]"), &format!(", %{last_part} ]"));
    }
}
