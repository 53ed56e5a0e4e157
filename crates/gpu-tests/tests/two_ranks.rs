//! What shows only between processes. Each test starts itself again as two MPI ranks.

use std::{env, process::ExitCode, thread, time::Duration};

use causes::Result;
use gpu::{
    Device,
    collectives::{self, Communicator, ReduceOp, group_end, group_start},
};
use gpu_tests::*;
use mpi::traits::{Communicator as _, Destination as _, Root as _, Source as _};
use ranks::{GpuAware, PeerSum, Staging, World};
use toolkits::{Env, Mpi};

const IS_RANK: &str = "GPU_TEST_IS_A_RANK";

/// Launches the calling test on two ranks, where it runs `rank_main`.
fn launch(rank_main: impl FnOnce()) {
    if env::var_os(IS_RANK).is_some() {
        collectives::allow_shared_gpu().unwrap();
        rank_main();
        return println!("rank finished");
    }
    let test = thread::current().name().unwrap().to_owned();
    let launcher = Mpi::find(&Env::current()).unwrap().launcher(&Env::current()).unwrap();
    let mut job = assert_cmd::Command::new(launcher);
    job.args(["-n", "2"]).arg(env::current_exe().unwrap());
    job.args([&test, "--exact", "--include-ignored", "--nocapture"]).envs([
        (IS_RANK, "1"),
        ("NCCL_SOCKET_IFNAME", "lo"),
        ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
        ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
        ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
        ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
    ]);
    let ended = job.timeout(Duration::from_secs(120)).assert().success();
    let stdout = String::from_utf8_lossy(&ended.get_output().stdout);
    assert_eq!(stdout.matches("rank finished").count(), 2, "{stdout}");
}

fn on_two_ranks(work: impl FnOnce(&World, &Device) -> Result) {
    launch(|| {
        let device = open(0);
        assert_eq!(ranks::run(|world| work(world, &device)), ExitCode::SUCCESS);
    });
}

fn join(world: &World, device: &Device) -> Result<Communicator> {
    let mut id = if world.rank() == 0 { collectives::unique_id()? } else { [0; 128] };
    world.process_at_rank(0).broadcast_into(&mut id[..]);
    Communicator::init_rank(device, world.size(), &id, world.rank())
}

#[test]
fn buffers_dropped_inside_a_group_live_until_it_ends() {
    on_two_ranks(|world, device| {
        let (communicator, mut output) = (join(world, device)?, buffer(device, &[0.0; 256]));
        group_start()?;
        communicator.all_reduce_into(&buffer(device, &[10.0; 256]), &mut output)?;
        communicator.all_reduce(&mut buffer(device, &[20.0; 256]))?;
        // If the two temporary buffers were freed, this one would be given their memory.
        let bystander = buffer(device, &[-1.0; 256]);
        group_end()?;
        assert_eq!([output.copy_to_host()?[0], bystander.copy_to_host()?[0]], [20.0, -1.0]);
        communicator.destroy()
    });
}

#[test]
fn a_communicator_may_be_created_in_one_group_and_destroyed_in_another() {
    on_two_ranks(|world, device| {
        let mut values = buffer(device, &[10.0]);
        group_start()?;
        let communicator = join(world, device)?;
        group_end()?;
        group_start()?;
        communicator.all_reduce(&mut values)?;
        communicator.destroy()?;
        group_end()?;
        assert_eq!(values.copy_to_host()?, [20.0]);
        Ok(())
    });
}

#[test]
fn halos_and_a_sum_go_between_processes_and_leave_mpis_own_messages_alone() {
    // Long enough that MPI does not buffer a send.
    const ROW: usize = 100_000;
    on_two_ranks(|world, device| {
        let (communicator, stream) = (join(world, device)?, device.stream()?);
        let (nccl, rank) = (communicator.on(&stream), communicator.rank());
        let mut rows = buffer(device, &vec![f64::from(rank + 1); 2 * ROW]);
        let [halo, mut edge] = rows.views_mut([0..ROW, ROW..2 * ROW])?;
        let mut own_message = -1;
        mpi::request::scope(|scope| {
            let receiving = world.any_process().immediate_receive_into(scope, &mut own_message);
            group_start()?;
            nccl.send(&edge, 1 - rank)?;
            nccl.receive(halo, 1 - rank)?;
            group_end()?;
            nccl.all_reduce_in_place(edge.view_mut(..1)?, ReduceOp::Sum)?;
            stream.synchronize()?;
            world.process_at_rank(1 - rank).send(&rank);
            receiving.wait();
            Result::Ok(())
        })?;
        assert_eq!(own_message, 1 - rank);
        let expected = [2 - rank, 3, rank + 1].map(f64::from);
        assert_eq!(rows.view(ROW - 1..ROW + 2)?.copy_to_host()?, expected);
        communicator.destroy()
    });
}

/// With an MPI that cannot read the device's memory, this tests that it gets none.
#[test]
fn mpi_gets_parts_of_a_buffer_only_if_it_can_read_them() {
    on_two_ranks(|world, device| {
        let aware = GpuAware::check(device);
        if !matches!(ranks::gpu_awareness(device.info()), ranks::Awareness::Yes(_)) {
            let has_addresses = !matches!(device.info().pointers, gpu::Pointers::Unreadable);
            let cause = if has_addresses { "mpi-not-gpu-aware" } else { "opencl-no-shared-memory" };
            assert_refused(aware, cause);
            return Ok(());
        }
        let (aware, rank) = (aware?, world.rank());
        let (peer, mut values) = (world.process_at_rank(1 - rank), device.alloc_addressable(5)?);
        values.copy_from_host(&[-1, 0, 0, 10 + rank, 20 + rank])?;
        device.synchronize()?;
        let [halo, edge] = values.views_mut([1..3, 3..5])?;
        let (send, mut receive) = (aware.send_buffer(&edge)?, aware.receive_buffer(halo)?);
        mpi::request::scope(|scope| {
            let receiving = peer.immediate_receive_into(scope, &mut receive);
            peer.send(&send);
            receiving.wait();
        });
        assert_eq!(values.copy_to_host()?, [-1, 11 - rank, 21 - rank, 10 + rank, 20 + rank]);
        Ok(())
    });
}

#[test]
#[cfg(not(any(feature = "cuda", feature = "hip")))]
fn opencl_does_not_call_a_single_threaded_mpi_from_another_thread() {
    on_two_ranks(|world, device| {
        let (communicator, mut values) = (join(world, device)?, buffer(device, &[10.0]));
        let sum = thread::spawn(move || communicator.all_reduce(&mut values));
        assert_refused(sum.join().unwrap(), "the thread that started MPI");
        Ok(())
    });
}

#[test]
#[cfg(any(feature = "cuda", feature = "hip"))]
fn a_peer_sum_follows_buffers_that_change_or_are_dropped() {
    on_two_ranks(|world, device| {
        let mut sum = PeerSum::new(world, device)?;
        for count in [1, 1027, 5000] {
            let ramp = |step: i32| (0..count).map(|i| (i * step) as f32).collect::<Vec<_>>();
            let mut input = buffer(device, &ramp(world.rank() + 1));
            let mut output = buffer(device, &ramp(-1));
            sum.all_reduce(&input, &mut output)?;
            assert_eq!(output.copy_to_host()?, ramp(3));
            input.copy_from_host(&ramp(5))?;
            sum.all_reduce(&input, &mut output)?;
            assert_eq!(output.copy_to_host()?, ramp(10));
            if world.rank() == 1 {
                input = buffer(device, &ramp(2));
            }
            sum.all_reduce(&input, &mut output)?;
            assert_eq!(output.copy_to_host()?, ramp(7));
        }
        let uneven = vec![0.0; 1 + world.rank() as usize];
        let refused = sum.all_reduce(&buffer(device, &uneven), &mut buffer(device, &uneven));
        assert_refused(refused, "one rank passed 1 values, and another 2");
        sum.free();
        Ok(())
    });
}

#[test]
#[cfg(not(any(feature = "cuda", feature = "hip")))]
fn opencl_says_that_it_has_no_ipc() {
    on_two_ranks(|world, device| {
        assert_refused(PeerSum::new(world, device), "OpenCL cannot share a buffer");
        Ok(())
    });
}

#[test]
fn staging_refuses_a_chunk_size_that_overflows() {
    on_two_ranks(|world, device| {
        // Five slots of two such chunks wrap around to 0 bytes.
        for chunk_bytes in [1 << 63, usize::MAX] {
            assert_refused(Staging::new(world, device, chunk_bytes), "too large");
        }
        Ok(())
    });
}

#[test]
#[cfg_attr(any(feature = "cuda", feature = "hip"), ignore = "needs two GPUs")]
fn staging_refuses_a_buffer_of_another_device_and_stays_usable() {
    on_two_ranks(|world, device| {
        let mut staging = Staging::new(world, device, 1024)?;
        let (input, mut output) = (buffer(device, &[1.0; 999]), buffer(device, &[0.0; 999]));
        let mut foreign = buffer(&open(1), &[0.0; 999]);
        assert_refused(staging.all_reduce(&foreign, &mut output), "another device");
        assert_refused(staging.all_reduce(&input, &mut foreign), "another device");
        staging.all_reduce(&input, &mut output)?;
        assert_eq!(output.copy_to_host()?, [2.0; 999]);
        staging.free();
        Ok(())
    });
}

#[test]
fn staging_refuses_to_use_its_window_after_mpi_has_ended() {
    launch(|| {
        let (device, mut escaped) = (open(0), None);
        ranks::run(|world| Staging::new(world, &device, 1024).map(|new| escaped = Some(new)));
        // Dropping it would call MPI too.
        let staging = Box::leak(Box::new(escaped.unwrap()));
        let sum = staging.all_reduce(&buffer(&device, &[1.0]), &mut buffer(&device, &[0.0]));
        assert_refused(sum, "MPI_Finalize");
    });
}
