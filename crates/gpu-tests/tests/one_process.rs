//! Images, drop order, threads and the wrong device's resources, within one process.

use std::thread;

use causes::Result;
use gpu::{
    Buffer, Device, Grid, Image, Kernel,
    collectives::{Communicator, group_end, group_start},
};
use gpu_tests::*;

fn count(device: &Device, kernel: &Kernel, values: &mut Buffer<f32>, rounds: i32) -> Result {
    let grid = Grid { blocks: 1, threads: values.count() as u32 };
    // SAFETY: these are the parameters of `count`, and there is a value for each thread.
    unsafe { device.launch(kernel, grid, &[values.into(), rounds.into()]) }
}

fn alone_on(device: &Device) -> Communicator {
    Communicator::init_all(std::slice::from_ref(device)).unwrap().remove(0)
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

#[test]
fn a_kernel_and_a_device_may_be_dropped_while_the_kernel_runs() -> Result {
    let device = open(0);
    let (kernel, mut values) = (device.kernel(&KERNELS, "count")?, buffer(&device, &[0.0; 4]));
    count(&device, &kernel, &mut values, 1_000_000)?;
    drop((kernel, device));
    assert_eq!(values.copy_to_host()?, [1e6; 4]);
    Ok(())
}

#[test]
fn the_source_of_a_queued_copy_may_be_dropped() -> Result {
    let device = open(0);
    let kernel = device.kernel(&KERNELS, "count")?;
    let allocators = [Device::alloc::<f32>, Device::alloc_addressable];
    for alloc_source in allocators {
        for alloc_target in allocators {
            let (mut source, mut target) = (alloc_source(&device, 4)?, alloc_target(&device, 4)?);
            source.copy_from_host(&[0.0; 4])?;
            count(&device, &kernel, &mut source, 100_000)?;
            target.copy_from_device(&source)?;
            drop(source);
            assert_eq!(target.copy_to_host()?, [1e5; 4]);
        }
    }
    Ok(())
}

#[test]
fn a_device_that_is_opened_twice_is_one_device() -> Result {
    let (first, second) = (open(0), open(0));
    let (source, mut target) = (buffer(&first, &[1.0]), buffer(&second, &[0.0]));
    target.copy_from_device(&source)?;
    count(&first, &second.kernel(&KERNELS, "count")?, &mut target, 1)?;
    assert_eq!(target.copy_to_host()?, [2.0]);
    Ok(())
}

#[test]
fn threads_may_share_a_kernel_a_stream_and_a_communicator() -> Result {
    let device = open(0);
    let (kernel, stream) = (device.kernel(&KERNELS, "count")?, device.stream()?);
    let communicator = alone_on(&device);
    let work = |step: i32| -> Result<Vec<f32>> {
        let (mut values, mut event) = (buffer(&device, &[0.0]), device.event()?);
        for _ in 0..50 {
            count(&device, &kernel, &mut values, step)?;
            communicator.all_reduce(&mut values)?;
            stream.record(&mut event)?;
            event.synchronize()?;
        }
        values.copy_to_host()
    };
    let results = thread::scope(|scope| {
        [1, 2, 3].map(|step| scope.spawn(move || work(step))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(results, [50.0, 100.0, 150.0].map(|sum| Ok(vec![sum])));
    communicator.destroy()
}

#[test]
fn a_communicator_may_be_destroyed_inside_its_group() -> Result {
    let device = open(0);
    let (communicator, mut output) = (alone_on(&device), buffer(&device, &[0.0]));
    group_start()?;
    group_start()?;
    communicator.all_reduce_into(&buffer(&device, &[7.0]), &mut output)?;
    thread::spawn(|| communicator.destroy()).join().unwrap()?;
    group_end()?;
    assert_eq!(output.copy_to_host()?, [0.0], "only the outermost group starts the calls");
    group_end()?;
    assert_eq!(output.copy_to_host()?, [7.0]);
    assert_refused(group_end(), "no group was started");
    Ok(())
}

#[test]
#[cfg_attr(any(feature = "cuda", feature = "hip"), ignore = "needs two GPUs")]
fn what_belongs_to_another_device_is_refused() -> Result {
    let (device, other) = (open(0), open(1));
    let (mut own, mut foreign) = (buffer(&device, &[1.0]), buffer(&other, &[2.0]));
    let expected = format!("belongs to {}, not to {}", other.info(), device.info());

    assert_refused(own.copy_from_device(&foreign), &expected);
    assert_refused(count(&device, &device.kernel(&KERNELS, "count")?, &mut foreign, 1), &expected);
    assert_refused(count(&device, &other.kernel(&KERNELS, "count")?, &mut own, 1), &expected);

    let communicator = alone_on(&device);
    assert_refused(communicator.all_reduce(&mut foreign), &expected);
    assert_refused(communicator.all_reduce_into(&foreign, &mut own), &expected);
    assert_refused(communicator.all_reduce_into(&own, &mut foreign), &expected);

    let (mut on_host, stream) = ([0.0], device.stream()?);
    assert_refused(stream.record(&mut other.event()?), &expected);
    // SAFETY: both sides outlive the stream, which waits for its copies when it is dropped.
    unsafe {
        assert_refused(stream.download(&foreign, 0, &raw mut on_host[..]), &expected);
        assert_refused(stream.upload(&raw const on_host[..], &mut foreign, 0), &expected);
        assert_refused(stream.upload_as_rows(&raw const on_host[..], &mut foreign, 0), &expected);
    }
    assert_eq!([own.copy_to_host()?, foreign.copy_to_host()?], [[1.0], [2.0]]);
    communicator.destroy()
}

#[test]
#[cfg_attr(any(feature = "cuda", feature = "hip"), ignore = "needs two GPUs")]
fn members_that_pass_different_counts_are_refused() -> Result {
    let devices = [open(0), open(1)];
    let communicators = Communicator::init_all(&devices)?;
    let sum = |counts: [usize; 2]| {
        let mut buffers = [0, 1].map(|member| buffer(&devices[member], &vec![1.0; counts[member]]));
        group_start()?;
        for (communicator, buffer) in communicators.iter().zip(&mut buffers) {
            communicator.all_reduce(buffer)?;
        }
        group_end()?;
        buffers[1].copy_to_host()
    };
    assert_eq!(sum([2, 2])?, [2.0, 2.0]);
    assert_refused(sum([1000, 1]), "one member passed 1000 values, and another 1");
    assert_refused(sum([2, 2]), "an earlier call");
    Ok(())
}
