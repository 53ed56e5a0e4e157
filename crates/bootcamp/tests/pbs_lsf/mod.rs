//! PBS, PALS and LSF, played by the scripts in `stand_ins`, around real MPIs on two hosts.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use crate::support::*;

const WRAPPERS: [&str; 2] = ["mpicc.openmpi", "mpicc.mpich"];

/// A folder with `where.c`, on the login node of a stand-in cluster.
struct LoginNode {
    folder: TempDir,
    scheduler: &'static str,
}

impl LoginNode {
    fn of(scheduler: &'static str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("where.c"), include_str!("where.c")).unwrap();
        Self { folder, scheduler }
    }

    /// Runs shell commands, where `$0` is the command and `$1` the course.
    fn shell(&self, commands: &str) -> Command {
        let stand_ins = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pbs_lsf/stand_ins");
        let commands = format!("PATH=$STAND_INS/{}:$PATH\n{commands}", self.scheduler);
        let mut shell = script("with-two-hosts");
        shell.args(["bash", "-ec", &commands, BOOTCAMP]).arg(root()).current_dir(&self.folder);
        shell.env("STAND_INS", stand_ins).env("PBS_HOME", self.folder.path());
        shell.env("BOOTCAMP_COURSE", root());
        shell
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

#[test]
#[ignore = "needs both MPIs and root: just test-cluster"]
fn a_pbs_login_node_submits_a_job_and_shows_its_output() {
    let login = LoginNode::of("pbs");
    for wrapper in WRAPPERS {
        (login.shell(r#""$0" run where.c -N 2 -n 4 -c 3"#).env("MPICC", wrapper).ends(0))
            .says("-l select=2:ncpus=6:mpiprocs=2:ompthreads=3")
            .says("Submitted as 7.server")
            .prints("rank 1 of 4 on alpha, threads 3")
            .prints("rank 2 of 4 on beta, threads 3");
    }
    login.shell(r#""$0" run where.c -n 1 -- 7"#).ends(1).says("exit status: 7");
    (login.shell(r#""$0" run where.c --partition nowhere"#).ends(3))
        .says("qsub: Unknown queue")
        .says("qsub did not accept the job");
    let text = "it's $HOME\n\"x\"";
    let echoed = login.shell(r#""$0" run -- printenv TEXT"#).env("TEXT", text).ends(0);
    assert_eq!(echoed.stdout, format!("{text}\n"));
    assert_eq!(login.shell("ls -A | grep -c pbs-job").ends(1).stdout, "0\n");
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn a_pbs_job_s_timeout_starts_after_the_queue_and_deletes_the_job() {
    let login = LoginNode::of("pbs");
    let mut hang =
        login.shell(r#""$0" run --timeout 2 -- sh -c 'printf "%s up" woke; exec sleep 600'"#);
    hang.env("STAND_IN_QUEUE_SECONDS", "3").ends(1).prints("woke up").says("passed its time limit");
    assert_eq!(login.read("deleted"), "7.server\n");
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn a_step_runs_from_a_pbs_login_node_and_doctor_says_so() {
    let (_turn, login) = (turn(), LoginNode::of("pbs"));
    (login.shell(r#""$0" run step1 -N 2; "$0" doctor || true"#).ends(0))
        .says("Passed: step1-mpi")
        .prints("Hello from rank 3 of 4")
        .prints("this is a PBS login node")
        .prints("through PBS");
}

#[test]
#[ignore = "needs both MPIs and root: just test-cluster"]
fn a_pbs_script_runs_and_a_job_s_node_file_sizes_the_launch() {
    let login = LoginNode::of("pbs");
    for wrapper in WRAPPERS {
        let submit =
            r#""$0" script where.c -N 2 -n 4 > job.sh; qsub -W block=true job.sh; cat where.o7"#;
        login.shell(submit).env("MPICC", wrapper).ends(0).prints("rank 2 of 4 on beta, threads 1");

        let in_job = r#"printf '%s\n' alpha alpha beta > nodes
            PBS_JOBID=7.server PBS_NODEFILE=$PWD/nodes "$0" run where.c"#;
        (login.shell(in_job).env("MPICC", wrapper).ends(0))
            .says("from a PBS allocation")
            .prints("rank 1 of 3 on alpha")
            .prints("rank 2 of 3 on beta")
            .never("qsub");
    }
}

#[test]
#[ignore = "needs MPICH and root: just test-cluster"]
fn pals_starts_cray_mpich() {
    let commands = r#""$1/scripts/make-cray-tree" cray; . cray/activate; PATH=$STAND_INS/pals:$PATH
        "$0" run where.c --site none -N 2 -n 4 -c 2"#;
    (LoginNode::of("pbs").shell(commands).ends(0))
        .says("mpiexec -n 4 --ppn 2 --depth=2 --cpu-bind depth")
        .prints("rank 2 of 4 on beta, threads 2");
}

#[test]
#[ignore = "needs both MPIs and root: just test-cluster"]
fn an_lsf_login_node_refuses_and_its_advice_works() {
    let login = LoginNode::of("lsf");
    let bsub = "bsub -Is -n 4 -R 'span[ptile=2]' bash";
    login.shell(r#""$0" run where.c -N 2"#).ends(3).says(bsub).never("rank 0");
    for wrapper in WRAPPERS {
        let interactive = format!(r#"{bsub} -c '"$0" run where.c' "$0""#);
        for commands in [&interactive, r#""$0" script where.c -N 2 > job.sh; bsub < job.sh"#] {
            login.shell(commands).env("MPICC", wrapper).ends(0).prints("rank 2 of 4 on beta");
        }
    }
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn a_check_launches_only_inside_a_job() {
    let _turn = turn();
    let jobs = [
        ("pbs", "qsub -I -l select=1:", "echo alpha > nodes; PBS_JOBID=7 PBS_NODEFILE=$PWD/nodes"),
        ("lsf", "bsub -Is -n 4", "bsub -Is -n 4"),
    ];
    for (scheduler, advice, in_job) in jobs {
        let (login, course) = (LoginNode::of(scheduler), crate::fixture::Fixture::new());
        course.describe("needs = []", "needs = [\"mpi\"]");
        course.author("check.sh", "launch 3 printenv OMPI_COMM_WORLD_RANK; expect_line 2");
        let check = |prefix: &str| {
            let mut shell = login.shell(&format!(r#"{prefix} "$0" check first"#));
            shell
                .env_remove("BOOTCAMP_COURSE")
                .env("MPICC", WRAPPERS[0])
                .current_dir(course.path(""));
            shell
        };
        check("").ends(3).prints(advice);
        check(in_job).ends(0);
    }
}
