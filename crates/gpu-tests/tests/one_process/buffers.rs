//! Views, and copies of part of a buffer.

use std::{fmt::Debug, ops::Bound, thread};

use causes::Result;
use gpu::{Device, Scalar};
use gpu_tests::*;

#[test]
fn a_copy_touches_only_its_views() -> Result {
    let device = open(0);
    let stream = device.default_stream();
    let allocators = [Device::alloc::<i32>, Device::alloc_addressable];
    for alloc in allocators {
        for alloc_other in allocators {
            let (mut values, mut other) = (alloc(&device, 8)?, alloc_other(&device, 3)?);
            values.copy_from_host(&[0, 1, 2, 3, 4, 5, 6, 7])?;
            other.copy_from_host(&[10, 20, 30])?;
            let [mut left, mut right] = values.views_mut([1..4, 4..8])?;
            stream.copy(left.view(1..)?, right.view_mut(1..=2)?)?;
            stream.copy(other.view(2..)?, left.view_mut(..1)?)?;
            left.view_mut(2..)?.copy_from_host(&[-1])?;
            assert_eq!(right.view(1..)?.view(1..)?.copy_to_host()?, [3, 7]);
            assert_eq!(values.copy_to_host()?, [0, 30, 2, -1, 4, 2, 3, 7]);
        }
    }
    Ok(())
}

#[test]
fn numbers_of_each_size_fill_only_their_view() -> Result {
    fn check<T: Scalar + PartialEq + Debug>(device: &Device, old: T, new: T) -> Result {
        for alloc in [Device::alloc::<T>, Device::alloc_addressable] {
            for count in [0, 1, 2, 7] {
                let (stream, mut values) = (device.stream()?, alloc(device, 9)?);
                stream.fill(&mut values, old)?;
                stream.fill(values.view_mut(1..1 + count)?, new)?;
                stream.synchronize()?;
                let mut expected = [old; 9];
                expected[1..1 + count].fill(new);
                assert_eq!(values.copy_to_host()?, expected);
            }
        }
        Ok(())
    }
    let device = open(0);
    check(&device, 1_u8, 200)?;
    check(&device, 0.1_f32, -2.5)?;
    check(&device, 0.0_f64, 0.1)
}

#[test]
fn threads_may_allocate_and_free_at_once() -> Result {
    let device = open(0);
    let allocate = || (0..30).try_for_each(|_| device.alloc_addressable::<f32>(4).map(drop));
    thread::scope(|scope| {
        let threads = [(); 3].map(|()| scope.spawn(allocate));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn chunks_cover_their_buffer() -> Result {
    let mut values = buffer(&open(0), &[1, 2, 3]);
    let chunks: Result<Vec<_>> = values.chunks_mut(2)?.map(|chunk| chunk.copy_to_host()).collect();
    assert_eq!(chunks?, [vec![1, 2], vec![3]]);
    assert_refused(values.chunks_mut(0), "0 values");
    Ok(())
}

#[test]
fn a_view_may_be_empty() -> Result {
    let device = open(0);
    let mut values = buffer(&device, &[1, 2]);
    let [whole, mut end] = values.views_mut([0..2, 2..2])?;
    end.copy_from_host(&[])?;
    device.stream()?.copy(whole.view(1..1)?, &mut end)?;
    assert_eq!(end.copy_to_host()?, []);
    Ok(())
}

#[test]
fn views_that_do_not_fit_are_refused() -> Result {
    let device = open(0);
    let (stream, mut values) = (device.stream()?, buffer(&device, &[0; 4]));
    assert_refused(values.view(2..5), "2..5 is not a part of 4 values");
    assert_refused(values.view((Bound::Excluded(2), Bound::Excluded(2))), "3..2 is not a part");
    assert_refused(values.view(..=usize::MAX), "is not a part");
    assert_refused(values.view(1..)?.view(4..), "is not a part of 3 values");
    assert_refused(values.views_mut([0..2, 3..4, 1..3]), "0..2 and 1..3 overlap");
    let [one, mut three] = values.views_mut([0..1, 1..4])?;
    assert_refused(stream.copy(&one, &mut three), "cannot copy 1 values into a buffer of 3");
    assert_refused(three.copy_from_host(&[0; 4]), "cannot copy 4");
    assert_refused(stream.copy_to_pinned(&three, &mut device.alloc_pinned(2)?), "cannot copy 3");
    assert_refused(stream.copy_from_pinned(&mut device.alloc_pinned(4)?, three), "cannot copy 4");
    assert_refused(device.alloc_pinned::<f64>(usize::MAX), "cannot hold");
    Ok(())
}

#[test]
fn a_buffer_larger_than_the_device_is_refused() -> Result {
    let device = open(0);
    let properties = device.properties()?;
    assert!(properties.multiprocessors > 0);
    assert!((1 << 20..=properties.memory_bytes).contains(&properties.largest_buffer_bytes));
    assert_refused(device.alloc::<u8>(4 * properties.memory_bytes as usize), "smaller buffers");
    Ok(())
}
