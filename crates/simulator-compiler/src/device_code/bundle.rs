//! Clang's offload bundle, which holds a code object for each architecture.

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
/// HIP aligns code objects to a page.
const ALIGNMENT: usize = 4096;

/// An entry's id is one of these, and then its architecture.
pub(crate) const LINKED: &str = "simulator-";
pub(crate) const RELOCATABLE: &str = "relocatable-";

/// Bundles code objects, each with its architecture.
pub(super) fn write(kind: &str, code_objects: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let ids: Vec<String> = code_objects.iter().map(|(arch, _)| format!("{kind}{arch}")).collect();
    let header_size = MAGIC.len() + 8 + ids.iter().map(|id| 24 + id.len()).sum::<usize>();
    let mut header = [MAGIC, &(ids.len() as u64).to_le_bytes()].concat();
    let mut bundle = vec![0; header_size];
    for (id, (_, code)) in ids.iter().zip(code_objects) {
        bundle.resize(bundle.len().next_multiple_of(ALIGNMENT), 0);
        let numbers = [bundle.len(), code.len(), id.len()];
        header.extend(numbers.into_iter().flat_map(|number| (number as u64).to_le_bytes()));
        header.extend(id.as_bytes());
        bundle.extend(code);
    }
    bundle[..header_size].copy_from_slice(&header);
    bundle
}

/// The architecture and code of each entry of this kind, in every bundle that a file holds.
pub(crate) fn find<'a>(kind: &str, file: &'a [u8]) -> Vec<(&'a str, &'a [u8])> {
    let entries = occurrences(file, MAGIC).filter_map(entries).flatten();
    entries.filter_map(|(id, code)| Some((id.strip_prefix(kind)?, code))).collect()
}

/// The rest of the file, from each place where `start` occurs.
pub(super) fn occurrences<'a>(file: &'a [u8], start: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    memchr::memmem::find_iter(file, start).map(|at| &file[at..])
}

/// After its magic, a bundle has a count. Each entry is an offset, a size, and an id with its length.
fn entries(bundle: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    let number = |bytes: &mut &[u8]| {
        usize::try_from(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)).ok()
    };
    let mut header = &bundle[MAGIC.len()..];
    let count = number(&mut header)?;
    let entry = |_| {
        let code = bundle.get(number(&mut header)?..)?.get(..number(&mut header)?)?;
        let length = number(&mut header)?;
        Some((str::from_utf8(header.split_off(..length)?).ok()?, code))
    };
    (0..count).map(entry).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_bundle_is_found_whole_or_not_at_all(before: Vec<u8>, code: Vec<u8>, cut in 1..5000_usize) {
            let file = [before, write(LINKED, &[("sm_90", code.clone())])].concat();
            prop_assert_eq!(find(LINKED, &file), [("sm_90", &code[..])]);
            prop_assert!(find(RELOCATABLE, &file).is_empty());
            prop_assert!(find(LINKED, &file[..file.len().saturating_sub(cut)]).is_empty());
        }
    }
}
