//! Checks AMD target IDs, such as `gfx90a:xnack+`, as ROCm's clang does.
//!
//! The machine's own clang cannot be asked, since an older one does not know gfx942.

use causes::{Failure, Result};

/// What ROCm's clang compiles for when it is told nothing.
pub(super) const DEFAULT: &str = "gfx906";

/// The processors, by the features that each can turn on or off.
#[rustfmt::skip]
const PROCESSORS: [(&[&str], &[&str]); 3] = [
    (&["sramecc", "xnack"], &["gfx906", "gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950", "gfx9-4-generic"]),
    (&["xnack"], &[
        "gfx801", "gfx810", "gfx900", "gfx902", "gfx904", "gfx909", "gfx90c", "gfx9-generic",
        "gfx1010", "gfx1011", "gfx1012", "gfx1013", "gfx10-1-generic",
    ]),
    (&[], &[
        "gfx700", "gfx701", "gfx702", "gfx802", "gfx803", "gfx805",
        "gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036", "gfx10-3-generic",
        "gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx11-generic",
        "gfx1200", "gfx1201", "gfx12-generic",
    ]),
];

/// Checks a build's target IDs, and returns them sorted, each once and with its features in order.
pub(super) fn resolve(ids: &[String]) -> Result<Vec<String>> {
    let mut ids = ids.iter().map(|id| canonical(id)).collect::<Result<Vec<_>>>()?;
    ids.sort();
    ids.dedup();
    for pair in ids.windows(2) {
        let [first, second] = [&pair[0], &pair[1]].map(|id| id.replace(['+', '-'], ""));
        if first.split(':').next() == second.split(':').next() && first != second {
            return Err(Failure::new(format!(
                "invalid offload arch combinations: '{}' and '{}' (for a specific processor, a \
                 feature should either exist in all offload archs, or not exist in any offload archs)",
                pair[0], pair[1]
            )));
        }
    }
    Ok(ids)
}

fn canonical(id: &str) -> Result<String> {
    let invalid = || {
        Failure::new(format!(
            "invalid target ID '{id}'; format is a processor name followed by an optional \
             colon-delimited list of features followed by an enable/disable sign \
             (e.g., 'gfx908:sramecc+:xnack-')"
        ))
    };
    let mut parts: Vec<&str> = id.split(':').collect();
    let (features, _) =
        PROCESSORS.iter().find(|(_, names)| names.contains(&parts[0])).ok_or_else(invalid)?;
    parts[1..].sort_unstable();
    // The features are sorted too, so one pass over them also refuses a feature that comes twice.
    let mut unused = features.iter();
    for part in &parts[1..] {
        let name = part.strip_suffix(['+', '-']).ok_or_else(invalid)?;
        unused.find(|feature| **feature == name).ok_or_else(invalid)?;
    }
    Ok(parts.join(":"))
}
