//! The vendors' rules for which code runs on which GPU.

/// LLVM's generic targets, each with the processors that it covers (without their `gfx` prefix).
const GENERIC_TARGETS: [(&str, &[&str]); 9] = [
    ("gfx9-generic", &["900", "902", "904", "906", "909", "90c"]),
    ("gfx9-4-generic", &["940", "941", "942", "950"]),
    ("gfx10-1-generic", &["1010", "1011", "1012", "1013"]),
    ("gfx10-3-generic", &["1030", "1031", "1032", "1033", "1034", "1035", "1036"]),
    ("gfx11-generic", &["1100", "1101", "1102", "1103", "1150", "1151", "1152", "1153", "1154"]),
    ("gfx11-7-generic", &["1170", "1171", "1172"]),
    ("gfx12-generic", &["1200", "1201"]),
    ("gfx12-5-generic", &["1250", "1251"]),
    ("gfx13-generic", &["1310"]),
];

/// Whether code compiled for `built`, such as `compute_80` or `gfx90a:xnack+`, runs on `gpu`.
pub fn runs_on(built: &str, gpu: &str) -> bool {
    // NVIDIA's compute capability: 86 means 8.6, whose major version is 8.
    let capability = |name: &str| name.split_once('_')?.1.trim_end_matches(['a', 'f']).parse().ok();
    match (capability(built), capability(gpu)) {
        (Some::<u32>(code), Some(gpu)) if built.ends_with('a') => code == gpu,
        // The driver JIT-compiles PTX, so it also runs on every later GPU.
        (Some(code), Some(gpu)) if built.starts_with("compute") && !built.ends_with('f') => {
            code <= gpu
        }
        (Some(code), Some(gpu)) => code <= gpu && code / 10 == gpu / 10,
        _ => amd_code_runs_on(built, gpu),
    }
}

fn amd_code_runs_on(built: &str, gpu: &str) -> bool {
    let (built, built_features) = built.split_once(':').unwrap_or((built, ""));
    let (gpu, gpu_features) = gpu.split_once(':').unwrap_or((gpu, ""));
    let covers = |&(generic, members): &(&str, &[&str])| {
        generic == built && members.contains(&gpu.trim_start_matches("gfx"))
    };
    // A feature such as xnack conflicts only if both sides specify it, with opposite signs.
    let conflicts = |feature: &str| {
        let name = feature.trim_end_matches(['+', '-']);
        !name.is_empty() && gpu_features.contains(name) && !gpu_features.contains(feature)
    };
    (built == gpu || GENERIC_TARGETS.iter().any(covers))
        && !built_features.split(':').any(conflicts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_runs_where_the_vendors_say() {
        for (built, compatible, incompatible) in [
            ("sm_86", "sm_86 sm_89", "sm_80 sm_90 gfx942"),
            ("sm_100a", "sm_100", "sm_103"),
            ("compute_80", "sm_80 sm_120", "sm_75"),
            ("compute_90a", "sm_90", "sm_100"),
            ("compute_100f", "sm_103", "sm_90 sm_120"),
            ("gfx90a", "gfx90a gfx90a:xnack+", "gfx908 gfx942 sm_90"),
            ("gfx90a:xnack+", "gfx90a gfx90a:sramecc-:xnack+", "gfx90a:sramecc+:xnack-"),
            ("gfx9-generic", "gfx906", "gfx90a"),
            ("gfx9-4-generic:xnack-", "gfx950", "gfx90a gfx942:xnack+"),
            ("gfx11-generic", "gfx1100 gfx1154", "gfx1170"),
            ("gfx11-7-generic", "gfx1170 gfx1172", "gfx1100 gfx1151"),
            ("gfx12-5-generic", "gfx1250", "gfx1200"),
        ] {
            for (gpus, expected) in [(compatible, true), (incompatible, false)] {
                for gpu in gpus.split(' ') {
                    assert_eq!(runs_on(built, gpu), expected, "{built} on {gpu}");
                }
            }
        }
    }
}
