use proptest::{prelude::*, test_runner::RngSeed};

use toolkits::{MpiKind, Vendor};

use super::*;

const PBS_LOGIN: Location = Location::LoginNode(BatchSystem::Pbs);
const PBS_JOB: Location = Location::Allocation(BatchSystem::Pbs);

fn ranks_of(kind: MpiKind) -> Workload {
    Workload { has_ranks: true, mpi: Some(kind), ..Workload::default() }
}

fn on_hosts(node_file: &str) -> Facts {
    let job_hosts = JobHosts::from_node_file(node_file);
    Facts { mpirun: Some("mpirun".into()), job_hosts, ..Facts::default() }
}

fn heat(setting: &Setting, workload: &Workload, facts: &Facts) -> Result<LaunchPlan> {
    LaunchPlan::new(setting, workload, facts, CommandLine::new(["./heat"]))
}

fn launch(setting: &Setting, workload: &Workload, facts: &Facts) -> String {
    heat(setting, workload, facts).unwrap().shell_command()
}

#[test]
fn the_node_file_decides_the_ranks_and_their_hosts() {
    let job = Setting::for_test(PBS_JOB, &[("PBS_NODEFILE", "/aux/7")]);
    for (kind, node_file, launcher) in [
        (MpiKind::Mpich, "a a a b b b", "mpirun -n 6 -ppn 3"),
        (MpiKind::Mpich, "a a a b", "mpirun -n 4"),
        (MpiKind::Mpich, "a b c", "mpirun -n 6 -ppn 2"),
        (MpiKind::CrayMpich, "a b", "mpiexec -n 4 --ppn 2"),
        (MpiKind::OpenMpi, "a a", "mpirun -n 2"),
        (MpiKind::OpenMpi, "a", "mpirun -n 4 --oversubscribe"),
        (
            MpiKind::OpenMpi,
            "a b a b",
            "mpirun -n 4 --map-by ppr:2:node --hostfile /aux/7 -x OMP_NUM_THREADS",
        ),
        (MpiKind::OpenMpi, "a a a b", "mpirun -n 4 --hostfile /aux/7 -x OMP_NUM_THREADS"),
    ] {
        assert_eq!(
            launch(&job, &ranks_of(kind), &on_hosts(node_file)),
            format!("{launcher} ./heat")
        );
    }
    assert_eq!(launch(&job, &Workload::default(), &on_hosts("a b")), "./heat");
}

#[test]
fn a_launch_may_use_fewer_nodes_than_the_job_and_never_more() {
    let (mut job, facts) = (Setting::for_test(PBS_JOB, &[]), on_hosts("a b"));
    job.request.nodes = Some(1);
    assert_eq!(launch(&job, &ranks_of(MpiKind::Mpich), &facts), "mpirun -n 4 -ppn 4 ./heat");
    job.request.nodes = Some(3);
    let failure = heat(&job, &ranks_of(MpiKind::Mpich), &facts).unwrap_err();
    assert_eq!(failure.what(), "-N 3 needs more nodes than this job's 2");
}

#[test]
fn nccl_gets_no_more_ranks_than_the_job_has_gpus() {
    let default_ranks = DefaultRanks::AtMostOnePerGpu;
    let nccl = Workload { default_ranks, gpus_per_rank: 1, ..ranks_of(MpiKind::Mpich) };
    let facts = Facts { visible_gpus: 1, ..on_hosts(&"a b ".repeat(8)) };
    let plan = heat(&Setting::for_test(PBS_JOB, &[]), &nccl, &facts).unwrap();
    assert_eq!(plan.shell_command(), "mpirun -n 2 -ppn 1 ./heat");
    assert_eq!(plan.notes, ["Ranks: 2 and not 16, to fit this job's GPUs"]);
}

#[test]
fn pals_starts_an_mpich_that_has_no_launcher_of_its_own() {
    let (job, mpich) = (Setting::for_test(PBS_JOB, &[]), ranks_of(MpiKind::Mpich));
    let with_own = Facts { has_pals: true, ..on_hosts("a") };
    assert_eq!(launch(&job, &mpich, &with_own), "mpirun -n 4 ./heat");
    assert_eq!(
        launch(&job, &mpich, &Facts { mpirun: None, ..with_own }),
        "mpiexec -n 4 --ppn 4 ./heat"
    );
}

#[test]
fn cpus_per_task_beats_the_thread_count_of_pbs_and_not_the_user_s() {
    let threaded = Workload { cpus_per_task: Some(8), ..ranks_of(MpiKind::CrayMpich) };
    for (exported, used) in [("64", 8), ("2", 2)] {
        let job = Setting::for_test(PBS_JOB, &[("NCPUS", "64"), ("OMP_NUM_THREADS", exported)]);
        assert_eq!(
            launch(&job, &threaded, &on_hosts("a")),
            format!(
                "OMP_NUM_THREADS={used} mpiexec -n 4 --ppn 4 --depth=8 --cpu-bind depth ./heat"
            )
        );
    }
}

#[test]
fn a_pbs_login_node_submits_all_but_trivial_work() {
    let (mut login, facts) = (Setting::for_test(PBS_LOGIN, &[]), on_hosts(""));
    login.request.nodes = Some(2);
    login.request.job.partition = Some("gpu".into());
    login.request.job.reservation = Some("R42".into());
    let vendor = Some(Vendor::Nvidia);
    let workload = Workload { vendor, gpus_per_rank: 1, ..ranks_of(MpiKind::OpenMpi) };
    let plan = heat(&login, &workload, &facts).unwrap();
    assert_eq!(
        plan.shell_command(),
        r#"mpirun -n 4 --map-by ppr:2:node --hostfile "$PBS_NODEFILE" -x OMP_NUM_THREADS ./heat"#
    );
    assert_eq!(
        plan.qsub.unwrap().to_string(),
        "qsub -N bootcamp -W block=true -j oe -o /dev/null \
         -l select=2:ncpus=2:mpiprocs=2:ompthreads=1:ngpus=2 -l place=scatter -q R42"
    );
    assert!(heat(&login, &Workload::default(), &facts).unwrap().qsub.is_some());
    let trivial = Workload { is_trivial: true, ..Workload::default() };
    assert_eq!(heat(&login, &trivial, &facts).unwrap().qsub, None);
}

#[test]
fn the_last_request_for_a_pbs_resource_is_the_only_one() {
    let mut login = Setting::for_test(PBS_LOGIN, &[]);
    let job_args = ["-l", "filesystems=eagle", "-lselect=1:mem=9gb,filesystems=grand", "-r", "y"];
    login.request.job.job_args = job_args.map(String::from).into();
    assert_eq!(
        pbs::allocation(&login, Some("select=2".into())).join(" "),
        "-l place=scatter -lselect=1:mem=9gb,filesystems=grand -r y"
    );
}

#[test]
fn lsf_launches_in_a_job_and_refuses_on_a_login_node() {
    let threaded = Workload { cpus_per_task: Some(2), ..ranks_of(MpiKind::Mpich) };
    let job = Setting::for_test(Location::Allocation(BatchSystem::Lsf), &[]);
    let facts = Facts { job_hosts: JobHosts::from_lsf("a 6 b 6 ", 2), ..on_hosts("") };
    assert_eq!(launch(&job, &threaded, &facts), "OMP_NUM_THREADS=2 mpirun -n 6 -ppn 3 ./heat");

    let login = Setting::for_test(Location::LoginNode(BatchSystem::Lsf), &[]);
    let failure = heat(&login, &threaded, &on_hosts("")).unwrap_err();
    assert!(failure.to_string().contains("bsub -Is -n 8 -R 'span[ptile=8]' bash"), "{failure}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn both_schedulers_host_lists_mean_the_same(
        slots in prop::collection::vec(1..9_usize, 0..5),
        garbage in "[ab0-9 -]{0,30}",
    ) {
        let hosts = || slots.iter().enumerate();
        let node_file: String = hosts().map(|(host, &slots)| format!("n{host}\n").repeat(slots)).collect();
        let list: Vec<String> = hosts().map(|(host, slots)| format!("n{host} {slots}")).collect();
        prop_assert_eq!(JobHosts::from_node_file(&node_file), JobHosts::from_lsf(&list.join(" "), 1));
        prop_assert!(JobHosts::from_lsf(&garbage, 1).is_none_or(|hosts| hosts.nodes() > 0));
    }
}
