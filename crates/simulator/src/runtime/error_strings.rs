//! What `hipGetErrorName`, `cudaGetErrorString` and their kin return.

use std::{
    ffi::{CStr, CString},
    sync::LazyLock,
};

use super::Api;

/// The rows of `errors.tsv`: a code, its name in each API or `-`, and CUDA's description.
static ROWS: LazyLock<Vec<Vec<CString>>> = LazyLock::new(|| {
    let cells = |row: &str| row.split('\t').filter_map(|cell| CString::new(cell).ok()).collect();
    include_str!("errors.tsv").lines().map(cells).collect()
});

fn cell(code: i32, column: usize) -> Option<&'static CStr> {
    let code = code.to_string();
    Some(&ROWS.iter().find(|row| row[0].as_bytes() == code.as_bytes())?[column])
}

pub(crate) fn name(code: i32, api: Api) -> Option<&'static CStr> {
    let column = match api {
        Api::Hip => 1,
        Api::CudaRuntime => 2,
        Api::CudaDriver => 3,
    };
    cell(code, column).filter(|&name| name != c"-")
}

pub(crate) fn description(code: i32, api: Api) -> Option<&'static CStr> {
    name(code, api)?;
    match (api, code) {
        (Api::Hip, 35) => Some(c"driver version is insufficient for runtime version"),
        (Api::Hip, 100) => Some(c"no ROCm-capable device is detected"),
        (Api::Hip, 218) => Some(c"invalid kernel file"),
        _ => cell(code, 4),
    }
}
