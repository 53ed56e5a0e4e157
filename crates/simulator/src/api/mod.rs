//! The calls of HIP, of CUDA's runtime and of CUDA's driver, exported as `simulated_NAME`.
//!
//! Most calls differ only in their names, so one definition lists all the names that it serves.
//! Addresses and handles are integers here, since they are looked up and not dereferenced.

/// Exports each function under all its names. It gets the [`Api`] of the name that was called.
macro_rules! export_plain {
    (@body ($api:pat_param $(, $name:ident: $type:ty)* $(,)?) $result:ty, $body:block) => {
        #[allow(clippy::too_many_arguments)]
        fn body($api: $crate::runtime::Api $(, $name: $type)*) -> $result $body
    };
    (@symbol $call:ident ($api:pat_param $(, $name:ident: $type:ty)* $(,)?) $result:ty) => {
        #[allow(non_snake_case)]
        #[unsafe(export_name = concat!("simulated_", stringify!($call)))]
        extern "C" fn $call($($name: $type),*) -> $result {
            body(const { $crate::runtime::Api::of(stringify!($call)) } $(, $name)*)
        }
    };
    (@function [$($call:ident)+] $parameters:tt $result:ty, $body:block) => {
        const _: () = {
            export_plain!(@body $parameters $result, $body);
            $(export_plain!(@symbol $call $parameters $result);)+
        };
    };
    ($(fn $($call:ident)|+ ($($parameters:tt)*) -> $result:ty $body:block)*) => {
        $(export_plain!(@function [$($call)+] ($($parameters)*) $result, $body);)*
    };
}

/// As `export_plain`, for functions that get a `Session`, and whose `Result` becomes an error code.
macro_rules! export {
    ($(fn $($call:ident)|+ ($session:pat_param $(, $name:ident: $type:ty)* $(,)?) $body:block)*) => {
        export_plain! {$(
            fn $($call)|+ (api $(, $name: $type)*) -> i32 {
                $crate::api::run(api, &mut |$session| $body)
            }
        )*}
    };
}

mod attributes;
mod contexts;
mod copies;
mod devices;
mod driver_memory;
mod errors;
mod kernels;
mod memory;
mod modules;
mod pointers;
mod properties;
mod recording;
mod streams;

use crate::runtime::{self, Api, Error, Result, Session, this_thread};

fn run(api: Api, body: &mut dyn FnMut(&mut Session) -> Result) -> i32 {
    report(api, runtime::call(api, body))
}

/// Turns a call's result into its code, and keeps an error for `cudaGetLastError`.
fn report(api: Api, result: Result) -> i32 {
    if let Err(error) = result
        && error != Error::NotReady
        && api != Api::CudaDriver
    {
        this_thread(|thread| thread.last_error = Some(error));
    }
    Error::code(result)
}

fn require(condition: bool) -> Result {
    if condition { Ok(()) } else { Err(Error::InvalidValue) }
}
