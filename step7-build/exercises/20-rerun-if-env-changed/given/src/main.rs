unsafe extern "C" {
    fn hipRuntimeGetVersion(version: *mut i32) -> i32;
}

fn main() {
    let mut version = 0;
    // SAFETY: it writes one int, and does not keep the pointer.
    let code = unsafe { hipRuntimeGetVersion(&mut version) };
    assert_eq!(code, 0, "hipRuntimeGetVersion failed");
    let (major, minor) = (version / 10_000_000, version / 100_000 % 100);
    println!("HIP {major}.{minor}, built for {}", env!("BUILT_FOR"));
}
