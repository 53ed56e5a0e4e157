//! The environment variables that an answer gets: only those that configure the toolchain.

use std::path::PathBuf;

use course::Recipe;
use runner::Setting;
use toolkits::{Env, SEARCH_VARIABLES};

/// The environment variables that list folders.
pub(super) const SEARCH_PATHS: [&str; 8] = [
    "PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "PKG_CONFIG_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "CMAKE_PREFIX_PATH",
];
const OTHERS: [&str; 3] = ["CLANG_PATH", "OCL_ICD_VENDORS", "OPAL_PREFIX"];
const PREFIXES: [&str; 6] = ["OMPI_MCA_", "MPICH_", "PE_", "CRAY_", "CRAYPE_", "NCCL_"];
const GPU_SELECTORS: [&str; 3] =
    ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"];

const FIXED: [(&str, &str); 6] = [
    ("CARGO_NET_OFFLINE", "true"),
    // Each build is thrown away, so these would only cost time and space.
    ("CARGO_INCREMENTAL", "0"),
    ("CARGO_PROFILE_DEV_DEBUG", "false"),
    // On a large node, a thread per core would exceed the process limit. PoCL has used both names.
    ("POCL_MAX_PTHREAD_COUNT", "2"),
    ("POCL_CPU_MAX_CU_COUNT", "2"),
    ("LANG", "C.UTF-8"),
];

pub(super) fn for_toolchain(setting: &Setting) -> Env {
    let of_site =
        setting.site.iter().flat_map(|site| &site.variables).map(|(name, _)| name.as_str());
    let names: Vec<&str> =
        of_site.chain(SEARCH_VARIABLES.iter().copied()).chain(SEARCH_PATHS).chain(OTHERS).collect();
    let is_passed = |name: &str| {
        names.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    let passed = setting.env.iter().filter(|(name, _)| name.to_str().is_some_and(is_passed));
    let mut env: Env = passed.collect();
    FIXED.iter().for_each(|(name, value)| env.set(name, value));
    // Every exercise gets these, since Cargo would rebuild the dependencies whenever they changed.
    for (name, path) in toolkits::bindgen_variables(&setting.env).unwrap_or_default() {
        env.set(name, path);
    }
    // A relative entry would name the answer's own folder.
    retain_folders(&mut env, |folder| folder.is_absolute());
    env
}

/// The choice of GPUs. It is kept apart because it differs from job to job and affects no build.
pub(super) fn visible_gpus(env: &Env) -> Env {
    GPU_SELECTORS.iter().filter_map(|name| Some((name, env.raw(name)?))).collect()
}

/// A recipe puts the simulator's folders before the instructor's own search paths. This puts them
/// before those of `env` instead, which an answer may see.
pub(super) fn rebase_search_paths(recipe: &mut Recipe, env: &Env) {
    let of_recipe: Env = recipe.variables.iter().cloned().collect();
    let Some(simulator) = of_recipe.path("SIMULATOR") else { return };
    for name in SEARCH_PATHS.into_iter().filter(|name| of_recipe.raw(name).is_some()) {
        let own = of_recipe.paths(name).into_iter().filter(|folder| folder.starts_with(&simulator));
        let list = std::env::join_paths(own.chain(env.paths(name))).unwrap_or_default();
        recipe.set(name, list.to_string_lossy());
    }
}

pub(super) fn retain_folders(env: &mut Env, keep: impl Fn(&PathBuf) -> bool) {
    for name in SEARCH_PATHS {
        if env.raw(name).is_some() {
            let kept = env.paths(name).into_iter().filter(&keep);
            env.set(name, std::env::join_paths(kept).unwrap_or_default());
        }
    }
}
