//! What a kernel's name tells: how its author wrote it, and which arguments it can only read.

use std::collections::HashMap;

use crate::{
    model::{KernelId, KernelPointer, Process},
    symbols::demangle,
};

/// Reads each name once, for all ranks.
#[derive(Default)]
pub(super) struct Kernels<'a>(HashMap<&'a str, Declaration>);

impl<'a> Kernels<'a> {
    pub(super) fn declaration(&mut self, process: &'a Process, kernel: KernelId) -> &Declaration {
        let symbol = process.kernels.get(&kernel).map_or("", String::as_str);
        self.0.entry(symbol).or_insert_with(|| Declaration::of(symbol))
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Declaration {
    /// Without its parameters and its template's arguments.
    pub(super) name: String,
    /// For each parameter, whether it points to `const`. A name that is not mangled gives none.
    points_to_const: Vec<bool>,
}

impl Declaration {
    fn of(symbol: &str) -> Self {
        let demangled = demangle(symbol).replace("(anonymous namespace)::", "");
        let (mut name, mut parameters) = (String::new(), Vec::<String>::new());
        // Only what lies outside all other brackets counts, so `Vec<float const*>` is no pointer.
        let (mut depth, mut is_in_parameters) = (0_usize, false);
        for character in demangled.chars() {
            match character {
                '(' | '<' | '[' | '{' => {
                    if depth == 0 && character == '(' {
                        (parameters, is_in_parameters) = (vec![String::new()], true);
                    }
                    depth += 1;
                }
                ')' | '>' | ']' | '}' => {
                    depth = depth.saturating_sub(1);
                    is_in_parameters &= depth > 0;
                }
                _ if depth == 0 => name.push(character),
                ',' if depth == 1 && is_in_parameters => parameters.push(String::new()),
                _ if depth == 1 && is_in_parameters => {
                    parameters.last_mut().into_iter().for_each(|text| text.push(character));
                }
                _ => {}
            }
        }
        let name = name.trim_start_matches("void ").replace("__device_stub__", "");
        let points_to_const = |text: &String| {
            text.trim_end_matches(" restrict").trim_end_matches(" const").ends_with(" const*")
        };
        Self {
            name: if name.is_empty() { "with no name".into() } else { name },
            points_to_const: parameters.iter().map(points_to_const).collect(),
        }
    }

    pub(super) fn may_write(&self, pointer: &KernelPointer) -> bool {
        !pointer.is_const && self.points_to_const.get(pointer.index as usize) != Some(&true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_name_tells_which_parameters_point_to_const() {
        let read = |symbol| {
            let Declaration { name, points_to_const } = Declaration::of(symbol);
            format!("{name} {points_to_const:?}")
        };
        assert_eq!(read("_Z4stepPfPKfi"), "step [false, true, false]");
        assert_eq!(read("_Z6jacobiILi32ELi8EEvPfPKf"), "jacobi [false, true]");
        assert_eq!(read("_Z4copyIdEvPKT_PS0_"), "copy [true, false]");
        assert_eq!(read("_ZN12_GLOBAL__N_14fillEPKi"), "fill [true]");
        // A struct may be written through, whatever its template's arguments are.
        assert_eq!(read("_Z3run4PairIPKfiEPKd"), "run [false, true]");
        assert_eq!(read("fill"), "fill []");
    }

    proptest::proptest! {
        #[test]
        fn any_text_gives_a_name(symbol in "(_Z)?[a-cPK1-4(),<>* ]{0,24}") {
            assert!(!Declaration::of(&symbol).name.is_empty());
        }
    }
}
