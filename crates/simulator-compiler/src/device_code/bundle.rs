//! Clang's offload bundle, which holds a code object for each architecture.

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
/// HIP aligns code objects to a page.
const ALIGNMENT: usize = 4096;

/// Bundles code objects, each with its architecture.
pub(super) fn bundle(code_objects: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let ids: Vec<String> =
        code_objects.iter().map(|(arch, _)| format!("simulator-{arch}")).collect();
    let header_size = MAGIC.len() + 8 + ids.iter().map(|id| 24 + id.len()).sum::<usize>();
    let mut bytes = [MAGIC, &(ids.len() as u64).to_le_bytes()].concat();
    let mut contents = vec![0; header_size];
    for (id, (_, code)) in ids.iter().zip(code_objects) {
        contents.resize(contents.len().next_multiple_of(ALIGNMENT), 0);
        bytes.extend(
            [contents.len(), code.len(), id.len()].iter().flat_map(|&it| (it as u64).to_le_bytes()),
        );
        bytes.extend(id.as_bytes());
        contents.extend(code);
    }
    contents[..header_size].copy_from_slice(&bytes);
    contents
}
