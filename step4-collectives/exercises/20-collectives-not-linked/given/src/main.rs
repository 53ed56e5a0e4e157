use std::ffi::c_int;

unsafe extern "C" {
    fn ncclGetVersion(version: *mut c_int) -> c_int;
}

fn main() {
    let mut version = 0;
    // SAFETY: it writes one int.
    let code = unsafe { ncclGetVersion(&mut version) };
    assert_eq!(code, 0, "ncclGetVersion failed");
    println!("The collectives library is version {version}");
}
