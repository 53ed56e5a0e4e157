//! Adds arrays of floats with vector instructions, for the sum within a node.

/// As many floats as stay in registers while every term is added to them.
const BLOCK: usize = 64;

/// Adds each of `terms`, which are as long as `sums`, in one pass over memory.
pub(super) fn add_all(sums: &mut [f32], terms: &[&[f32]]) {
    // A binary must start on any x86-64, so the compiler uses AVX2 only where it is told to.
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(sums: &mut [f32], terms: &[&[f32]]) {
            add_blocks(sums, terms);
        }
        // SAFETY: this processor has AVX2.
        return unsafe { with_avx2(sums, terms) };
    }
    add_blocks(sums, terms);
}

/// The compiler turns each loop of a fixed length into a few vector instructions.
#[inline(always)]
fn add_blocks(sums: &mut [f32], terms: &[&[f32]]) {
    let add = |sums: &mut [f32], term: &[f32]| {
        sums.iter_mut().zip(term).for_each(|(sum, term)| *sum += term)
    };
    let (blocks, rest) = sums.as_chunks_mut::<BLOCK>();
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut in_registers = *block;
        terms.iter().for_each(|term| add(&mut in_registers, &term[index * BLOCK..][..BLOCK]));
        *block = in_registers;
    }
    terms.iter().for_each(|term| add(rest, &term[blocks.len() * BLOCK..]));
}

#[cfg(test)]
mod tests {
    /// The workspace optimises this crate even in the dev profile, and must not drop its checks.
    #[test]
    #[should_panic(expected = "overflow")]
    fn the_tests_run_with_overflow_checks() {
        std::hint::black_box(std::hint::black_box(usize::MAX) + 1);
    }

    #[test]
    fn every_length_is_summed_to_its_end() {
        for length in 0..200 {
            let multiples =
                |of: f32| (0..length).map(|index| index as f32 * of).collect::<Vec<_>>();
            let mut sums = multiples(1.0);
            super::add_all(&mut sums, &[&multiples(10.0), &multiples(100.0)]);
            assert_eq!(sums, multiples(111.0));
        }
    }
}
