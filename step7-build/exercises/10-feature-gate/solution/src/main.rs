#[cfg(not(feature = "hip"))]
use cpu as backend;
#[cfg(feature = "hip")]
use hip as backend;

#[cfg(not(feature = "hip"))]
mod cpu {
    pub const NAME: &str = "cpu";

    pub fn devices() -> i32 {
        1
    }
}

#[cfg(feature = "hip")]
mod hip {
    pub const NAME: &str = "hip";

    unsafe extern "C" {
        fn hipGetDeviceCount(count: *mut i32) -> i32;
    }

    pub fn devices() -> i32 {
        let mut count = 0;
        // SAFETY: it writes one int, and does not keep the pointer.
        let code = unsafe { hipGetDeviceCount(&mut count) };
        assert_eq!(code, 0, "hipGetDeviceCount failed");
        count
    }
}

fn main() {
    println!("Backend: {}, {} device(s)", backend::NAME, backend::devices());
}
