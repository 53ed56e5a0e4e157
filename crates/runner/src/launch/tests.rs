use toolkits::{Backend, MpiKind, Vendor};

use super::*;

const LOGIN: Location = Location::LoginNode(BatchSystem::Slurm);
const IN_JOB: Location = Location::Allocation(BatchSystem::Slurm);

fn mpi(kind: MpiKind) -> Workload {
    Workload { has_ranks: true, mpi: Some(kind), ..Workload::default() }
}

fn on_cuda(workload: Workload) -> Workload {
    let (backend, vendor) = (Some(Backend::Cuda), Some(Vendor::Nvidia));
    Workload { backend, vendor, gpus_per_rank: 1, ..workload }
}

fn with_mpirun() -> Facts {
    Facts { mpirun: Some("mpirun".into()), ..Facts::default() }
}

fn plan(setting: &Setting, workload: &Workload, facts: &Facts) -> Result<LaunchPlan> {
    LaunchPlan::new(setting, workload, facts, CommandLine::new(["./heat"]))
}

fn command(setting: &Setting, workload: &Workload, facts: &Facts) -> String {
    plan(setting, workload, facts).unwrap().command.to_string()
}

#[test]
fn a_laptop_uses_the_mpi_s_own_launcher_and_none_for_one_process() {
    let laptop = Setting::for_test(Location::Workstation, &[]);
    let on_laptop = |workload| command(&laptop, &workload, &with_mpirun());
    assert_eq!(on_laptop(mpi(MpiKind::Mpich)), "mpirun -n 4 ./heat");
    assert_eq!(on_laptop(mpi(MpiKind::OpenMpi)), "mpirun -n 4 --oversubscribe ./heat");
    assert_eq!(on_laptop(on_cuda(Workload::default())), "./heat");
    let failure = plan(&laptop, &mpi(MpiKind::Mpich), &Facts::default()).unwrap_err();
    assert_eq!(failure.what(), "found no mpirun of MPICH");
}

#[test]
fn a_login_node_queues_all_but_trivial_work() {
    let (login, facts) = (Setting::for_test(LOGIN, &[]), Facts::default());
    assert_eq!(
        command(&login, &on_cuda(mpi(MpiKind::OpenMpi)), &facts),
        "srun --mpi=pmix --nodes=1 --ntasks=4 --ntasks-per-node=4 --gpus-per-node=4 --kill-on-bad-exit ./heat"
    );
    assert_eq!(
        command(&login, &Workload::default(), &facts),
        "srun --nodes=1 --ntasks=1 --ntasks-per-node=1 ./heat"
    );
    assert_eq!(
        command(&login, &Workload { is_trivial: true, ..Workload::default() }, &facts),
        "./heat"
    );
}

#[test]
fn opencl_asks_for_gpus_only_where_the_partition_has_some() {
    let login = Setting::for_test(LOGIN, &[]);
    let opencl =
        Workload { backend: Some(Backend::OpenCl), gpus_per_rank: 1, ..mpi(MpiKind::Mpich) };
    for (partition_has_gpus, gpus) in [(false, 0), (true, 4)] {
        let facts = Facts { partition_has_gpus, ..Facts::default() };
        assert_eq!(plan(&login, &opencl, &facts).unwrap().size.gpus_per_node, gpus);
    }
}

#[test]
fn gpus_that_the_user_asks_for_are_asked_for_on_any_partition() {
    let opencl = Workload {
        backend: Some(Backend::OpenCl),
        gpus_per_rank: 2,
        demands_gpus: true,
        ..Workload::default()
    };
    let plan = plan(&Setting::for_test(LOGIN, &[]), &opencl, &Facts::default()).unwrap();
    assert_eq!(plan.size.gpus_per_node, 2);
}

#[test]
fn a_job_s_size_is_used_and_its_gpu_binding_is_lifted_for_gpu_aware_mpi() {
    let env = [("SLURM_JOB_NUM_NODES", "2"), ("SLURM_NTASKS", "6"), ("SLURM_GPUS_PER_TASK", "1")];
    let workload =
        Workload { gpu_aware: true, cpus_per_task: Some(3), ..on_cuda(mpi(MpiKind::CrayMpich)) };
    assert_eq!(
        command(&Setting::for_test(IN_JOB, &env), &workload, &Facts::default()),
        "MPICH_GPU_SUPPORT_ENABLED=1 OMP_NUM_THREADS=3 srun --nodes=2 --ntasks=6 --ntasks-per-node=3 \
         --cpus-per-task=3 --gpu-bind=none --kill-on-bad-exit ./heat"
    );
}

#[test]
fn open_mpi_s_switch_stays_off_if_it_was_built_without_cuda() {
    let laptop = Setting::for_test(Location::Workstation, &[]);
    let workload = Workload { gpu_aware: true, ..on_cuda(mpi(MpiKind::OpenMpi)) };
    assert!(
        command(&laptop, &workload, &with_mpirun()).starts_with("OMPI_MCA_opal_cuda_support=1 ")
    );
    let without =
        plan(&laptop, &workload, &Facts { open_mpi_lacks_cuda: true, ..with_mpirun() }).unwrap();
    assert!(without.command.env.is_empty() && without.notes[0].contains("left off"), "{without:?}");
}

#[test]
fn nccl_gets_no_more_ranks_than_gpus_unless_they_share() {
    let (laptop, facts) =
        (Setting::for_test(Location::Workstation, &[]), Facts { visible_gpus: 2, ..with_mpirun() });
    let nccl =
        Workload { default_ranks: DefaultRanks::AtMostOnePerGpu, ..on_cuda(mpi(MpiKind::Mpich)) };
    assert_eq!(command(&laptop, &nccl, &facts), "mpirun -n 2 ./heat");
    let sharing = Workload { share_gpu: true, ..nccl };
    assert_eq!(command(&laptop, &sharing, &facts), "NCCL_SOCKET_IFNAME=lo mpirun -n 4 ./heat");
}

#[test]
fn a_batch_script_loses_flux_s_events_and_keeps_the_program_s_own_vv() {
    let in_flux = Setting::for_test(Location::Allocation(BatchSystem::Flux), &[]);
    let (facts, program) =
        (Facts { flux_nodes: Some(2), ..Facts::default() }, CommandLine::new(["./heat", "-vv"]));
    let plan = LaunchPlan::new(&in_flux, &mpi(MpiKind::Mpich), &facts, program).unwrap();
    assert_eq!(plan.into_batch_command(), "flux run --nodes=2 --tasks-per-node=2 ./heat -vv");
}
