//! Turns `-arch`, `-code` and `-gencode` into the code that a fat binary holds, as CUDA 13.0 does.
//!
//! `sm_90` stands for machine code, and `compute_90` for PTX, which newer GPUs run too.

use causes::{Failure, Result};

pub(super) const SUPPORTED: [u32; 12] = [75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121];
const MAJOR: [u32; 6] = [75, 80, 90, 100, 110, 120];
pub(super) const DEFAULT: &str = "sm_75";

/// The options that choose architectures, as they were given.
#[derive(Debug, Default)]
pub(super) struct Choice {
    pub(super) arch: Option<String>,
    pub(super) codes: Vec<String>,
    pub(super) gencodes: Vec<String>,
}

impl Choice {
    /// `native` is the architecture of this node's GPU.
    pub(super) fn resolve(&self, native: Option<&str>) -> Result<Vec<String>> {
        let mut archs = match (self.arch.as_deref(), self.codes.is_empty()) {
            (Some(arch), false) => codes_for(arch, &self.codes)?,
            (None, false) => return Err(Failure::new("-arch option not specified")),
            (Some("all"), _) => machine_code_for(&SUPPORTED),
            (Some("all-major"), _) => machine_code_for(&MAJOR),
            (Some("native"), _) => match native {
                Some(arch) => number_of(arch).map(|_| vec![arch.into()])?,
                None => with_ptx(DEFAULT)?,
            },
            (Some(arch), _) => with_ptx(arch)?,
            (None, _) if self.gencodes.is_empty() => with_ptx(DEFAULT)?,
            (None, _) => Vec::new(),
        };
        for gencode in &self.gencodes {
            archs.extend(parse_gencode(gencode)?);
        }
        archs.sort_by_key(|arch| (number_of(arch).ok(), arch.starts_with("compute"), arch.clone()));
        archs.dedup();
        Ok(archs)
    }
}

fn machine_code_for(numbers: &[u32]) -> Vec<String> {
    numbers.iter().map(|number| format!("sm_{number}")).chain(["compute_120".into()]).collect()
}

/// What `-arch` gives with no `-code`. For `sm_90a` that includes the portable PTX of `compute_90`.
fn with_ptx(arch: &str) -> Result<Vec<String>> {
    let number = number_of(arch)?;
    Ok(vec![arch.into(), arch.replace("sm_", "compute_"), format!("compute_{number}")])
}

/// Parses `arch=compute_80,code=sm_80`, where the code may be a list in brackets or quotation marks.
fn parse_gencode(gencode: &str) -> Result<Vec<String>> {
    let (mut arch, mut codes) = (None, Vec::new());
    for part in gencode.replace(['[', ']', '"', '\\'], "").split(',') {
        match part.split_once('=') {
            Some(("arch", name)) => arch = Some(name.to_owned()),
            Some(("code", name)) => codes.push(name.to_owned()),
            None if !codes.is_empty() => codes.push(part.to_owned()),
            _ => return Err(Failure::new(format!("'{part}' is not in 'keyword=value' format"))),
        }
    }
    let missing = |key| Failure::new(format!("Option '--generate-code {gencode}', missing {key}"));
    if codes.is_empty() {
        return Err(missing("code"));
    }
    codes_for(&arch.ok_or_else(|| missing("arch"))?, &codes)
}

fn codes_for(arch: &str, codes: &[String]) -> Result<Vec<String>> {
    let oldest = number_of(arch)?;
    if !arch.starts_with("compute_") {
        let what = format!("Value of -arch option ('{arch}') must be a virtual code architecture");
        return Err(Failure::new(what));
    }
    let check = |code: &String| {
        // Code for link-time optimisation ends up as machine code.
        let code = code.replace("lto_", "sm_");
        if number_of(&code)? < oldest || (code.starts_with("compute_") && code != arch) {
            let what =
                format!("Incompatible code generation requested: arch='{arch}', code='{code}'");
            return Err(Failure::new(what));
        }
        Ok(code)
    };
    codes.iter().map(check).collect()
}

/// The 90 of `sm_90`, `sm_90a` or `compute_90`.
fn number_of(arch: &str) -> Result<u32> {
    let name = arch.strip_prefix("sm_").or(arch.strip_prefix("compute_")).unwrap_or_default();
    let is_it = |number: &u32| match name.strip_prefix(&number.to_string()) {
        Some("") => true,
        Some("a") => *number >= 90,
        Some("f") => *number >= 100,
        _ => false,
    };
    let unsupported = || Failure::new(format!("Unsupported gpu architecture '{arch}'"));
    SUPPORTED.into_iter().find(is_it).ok_or_else(unsupported)
}
