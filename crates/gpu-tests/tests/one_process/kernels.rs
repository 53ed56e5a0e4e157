//! Images, modules and grids.

use causes::Result;
use gpu::{Grid3, Image};
use gpu_tests::*;

use crate::count;

#[test]
fn a_grid_has_up_to_three_dimensions_and_a_module_several_kernels() -> Result {
    let device = open(0);
    let module = device.module(&KERNELS)?;
    let (locate, counter) = (module.kernel("locate")?, module.kernel("count")?);
    assert!(module.kernel("missing").is_err());
    drop(module);
    for size in [[9, 1, 1], [5, 7, 1], [1, 1, 3], [5, 7, 3]] {
        let [nx, ny, nz] = size.map(|length| length as i32);
        let mut places = buffer(&device, &vec![-1; (nx * ny * nz) as usize]);
        let args = [(&mut places).into(), nx.into(), ny.into(), nz.into()];
        // SAFETY: these are the parameters of `locate`, which stays inside the sizes.
        unsafe { device.launch(&locate, Grid3::covering(size, [4, 3, 2]), &args) }?;
        let place = |i| 100 * (i / nx / ny) + 10 * (i / nx % ny) + i % nx;
        assert_eq!(places.copy_to_host()?, (0..nx * ny * nz).map(place).collect::<Vec<_>>());
    }
    let mut values = buffer(&device, &[1.0]);
    count(&device, &counter, &mut values, 2)?;
    assert_eq!(values.copy_to_host()?, [3.0]);
    Ok(())
}

#[test]
fn a_block_that_is_too_large_is_an_error_that_shows_the_launch() -> Result {
    let device = open(0);
    let (locate, mut places) = (device.kernel(&KERNELS, "locate")?, buffer(&device, &[0]));
    let args = [(&mut places).into(), 1.into(), 1.into(), 1.into()];
    // SAFETY: these are the parameters of `locate`, which stays inside the sizes.
    let launched = unsafe { device.launch(&locate, Grid3::covering([1; 3], [512, 512, 1]), &args) };
    assert_refused(launched, "locate<<<(1, 1, 1), (512, 512, 1)>>>");
    Ok(())
}

#[test]
fn a_grid_with_no_blocks_does_nothing_and_a_block_with_no_threads_is_an_error() -> Result {
    let device = open(0);
    let (locate, mut places) = (device.kernel(&KERNELS, "locate")?, buffer(&device, &[-1]));
    let args = [(&mut places).into(), 1.into(), 1.into(), 1.into()];
    // SAFETY: these are the parameters of `locate`, which stays inside the sizes.
    let launch =
        |size, threads| unsafe { device.launch(&locate, Grid3::covering(size, threads), &args) };
    for one_is_zero in [[0, 1, 1], [1, 0, 1], [1, 1, 0]] {
        launch(one_is_zero, [1; 3])?;
        assert_refused(launch([1; 3], one_is_zero), "a block has no threads");
    }
    assert_eq!(places.copy_to_host()?, [-1]);
    Ok(())
}

#[test]
fn a_truncated_or_made_up_image_is_an_error() {
    let (device, code) = (open(0), KERNELS.code);
    for code in [&code[..0], &code[..3], &code[..20], &code[..code.len() / 2], b"\x7fELF", b"text"]
    {
        assert!(device.kernel(&Image { code, ..KERNELS }, "count").is_err(), "{}", code.len());
    }
}

#[test]
fn an_image_at_an_odd_address_loads() -> Result {
    let device = open(0);
    let shifted = [&[0], KERNELS.code].concat().leak();
    let kernel = device.kernel(&Image { code: &shifted[1..], ..KERNELS }, "count")?;
    let mut values = buffer(&device, &[1.0]);
    count(&device, &kernel, &mut values, 2)?;
    assert_eq!(values.copy_to_host()?, [3.0]);
    Ok(())
}

#[test]
#[cfg(feature = "cuda")]
fn handwritten_ptx_loads_and_is_read_only_to_its_end() -> Result {
    let text = b".version 7.0\n.target sm_50\n.address_size 64\n.entry empty() { ret; }\nnot PTX";
    let code = text.strip_suffix(b"not PTX").unwrap();
    open(0).kernel(&Image { name: "empty.ptx", code, archs: "", built_by: "" }, "empty").map(drop)
}
