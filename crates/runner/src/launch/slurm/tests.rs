//! Plans under Slurm. The environment variables and records are as Slurm 22.05 and 24.11 write them.

use toolkits::{Backend, MpiKind, Vendor};

use crate::launch::*;

/// A plan's inputs, for an Open MPI program.
struct Case {
    setting: Setting,
    workload: Workload,
    facts: Facts,
}

impl Case {
    /// `env` is a list of `NAME=value`, and each name gets the prefix `SLURM_`.
    fn at(location: Location, env: &str) -> Self {
        let mut setting = Setting::for_test(location, &[]);
        for (name, value) in env.split_whitespace().flat_map(|pair| pair.split_once('=')) {
            setting.env.set(&format!("SLURM_{name}"), value);
        }
        let workload =
            Workload { has_ranks: true, mpi: Some(MpiKind::OpenMpi), ..Workload::default() };
        Self {
            setting,
            workload,
            facts: Facts { mpirun: Some("mpirun".into()), ..Facts::default() },
        }
    }

    fn on_login_node(env: &str) -> Self {
        Self::at(Location::LoginNode(BatchSystem::Slurm), env)
    }

    fn in_job(env: &str) -> Self {
        Self::at(
            Location::Allocation(BatchSystem::Slurm),
            &format!("JOB_ID=7 JOB_NUM_NODES=1 {env}"),
        )
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn ranks(self, ranks: u32) -> Self {
        self.with(|case| case.setting.request.ranks = Some(ranks))
    }

    fn record(self, record: &str) -> Self {
        self.with(|case| case.facts.slurm.job_record = Some(record.into()))
    }

    fn on_gpus(self, default_ranks: DefaultRanks) -> Self {
        self.with(|Self { workload, .. }| {
            (workload.backend, workload.vendor) = (Some(Backend::Cuda), Some(Vendor::Nvidia));
            (workload.gpus_per_rank, workload.default_ranks) = (1, default_ranks);
        })
    }

    fn gpu_aware(self) -> Self {
        self.on_gpus(DefaultRanks::Four).with(|case| case.workload.gpu_aware = true)
    }

    fn slurm_has(self, default: &str, plugins: &str) -> Self {
        self.with(|Self { facts, .. }| {
            facts.slurm.mpi_default = Some(default.into());
            facts.slurm.mpi_plugins = Some(plugins.split(' ').map(String::from).collect());
        })
    }

    fn plan(&self) -> Result<LaunchPlan> {
        LaunchPlan::new(&self.setting, &self.workload, &self.facts, CommandLine::new(["./heat"]))
    }

    /// The plan's notes and then its command, as the user sees them.
    fn shown(&self) -> String {
        let plan = self.plan().unwrap();
        format!("{}\n$ {}", plan.notes.join("\n"), plan.command)
    }

    #[track_caller]
    fn has(self, text: &str) -> Self {
        assert!(self.shown().contains(text), "no {text:?} in:\n{}", self.shown());
        self
    }

    #[track_caller]
    fn lacks(self, text: &str) -> Self {
        assert!(!self.shown().contains(text), "{text:?} in:\n{}", self.shown());
        self
    }
}

const ONE_CPU_SHELL: &str = "NTASKS=1 JOB_CPUS_PER_NODE=1 STEP_ID=0";

#[test]
fn a_one_cpu_shell_gets_one_rank_unless_more_are_needed() {
    let shell = || Case::in_job(ONE_CPU_SHELL);
    shell().has("--ntasks=1 ").has("Ranks: 1 and not 4").lacks("--overcommit");
    shell().ranks(4).has("--ntasks=4 ").has("--overcommit").has("need 4 and share the job's 1");
    shell().with(|case| case.workload.min_ranks = 2).has("--ntasks=2 ").has("--overcommit");
    let too_wide = shell().with(|case| case.setting.request.nodes = Some(2));
    assert_eq!(too_wide.plan().unwrap_err().what(), "-N 2 needs more nodes than this job's 1");
}

#[test]
fn the_job_s_cpus_per_task_are_passed_on_as_far_as_they_fit() {
    Case::in_job("NTASKS=2 CPUS_PER_TASK=3 JOB_CPUS_PER_NODE=6").has("--cpus-per-task=3");
    Case::in_job("NTASKS=1 CPUS_PER_TASK=8 JOB_CPUS_PER_NODE=8")
        .has("--ntasks=4 --ntasks-per-node=4 --cpus-per-task=2")
        .has("CPUs per task: 2");
    Case::in_job("NTASKS=8 JOB_CPUS_PER_NODE=8")
        .with(|case| case.workload.cpus_per_task = Some(4))
        .has("--ntasks=2 ");
}

#[test]
fn tasks_that_lie_unevenly_are_left_where_they_are() {
    Case::in_job("JOB_NUM_NODES=2 NTASKS=16 JOB_CPUS_PER_NODE=15,1")
        .has("--nodes=2 --ntasks=16 --kill")
        .has("uneven");
}

#[test]
fn nccl_gets_one_rank_for_each_of_the_job_s_gpus() {
    let job = |env| Case::in_job(&format!("NTASKS=16 JOB_CPUS_PER_NODE=16 {env}"));
    let nccl = |env| job(env).on_gpus(DefaultRanks::AtMostOnePerGpu);
    for env in ["GPUS=1", "GPUS_PER_NODE=a100:1", "GPUS_ON_NODE=1"] {
        nccl(env).has("--ntasks=1 ").has("Ranks: 1 and not 16, to fit this job's GPUs");
    }
    nccl("").record("JOB_GRES=gpu:1 Nodes=a GRES=gpu:1(IDX:0)").has("--ntasks=1 ");
    nccl("JOB_NUM_NODES=2 JOB_CPUS_PER_NODE=8(x2)")
        .record("JOB_GRES=gpu:4 Nodes=a GRES=gpu:3(IDX:0-2) Nodes=b GRES=gpu:1(IDX:0)")
        .has("--nodes=2 --ntasks=2 --ntasks-per-node=1");
    nccl("GPUS=1").with(|case| case.workload.share_gpu = true).has("--ntasks=16 ");
    job("GPUS=1").on_gpus(DefaultRanks::Four).has("--ntasks=16 ");
    job("NTASKS=1 GPUS=8").on_gpus(DefaultRanks::OnePerGpu).has("--ntasks=8 ");
}

#[test]
fn gpu_aware_mpi_lifts_each_kind_of_gpu_binding_and_no_other() {
    let job = |env| Case::in_job(&format!("NTASKS=2 GPUS_ON_NODE=2 {env}"));
    for env in [
        "TRES_BIND=gres/gpu:closest",
        "TRES_PER_TASK=cpu=2,gres/gpu=1",
        "GPU_BIND=closest",
        "GPUS_PER_TASK=1",
        "NTASKS_PER_GPU=1",
    ] {
        job(env).lacks("--gpu-bind").gpu_aware().has("--gpu-bind=none").has("GPU binding: lifted");
    }
    for env in ["TRES_PER_TASK=cpu=2", "TRES_BIND=gres/nic:closest", "TRES_BIND=gres/gpu:none"] {
        job(env).gpu_aware().lacks("--gpu-bind");
    }
    job("").record("TresPerTask=gres:gpu:1").gpu_aware().has("--gpu-bind=none");
    Case::on_login_node("")
        .with(|case| case.setting.request.job.job_args = vec!["--gpus-per-task=1".into()])
        .gpu_aware()
        .has("--gpus-per-task=1 --gpu-bind=none");
}

#[test]
fn ntasks_per_gpu_is_kept_for_the_whole_job_and_dropped_for_another_size() {
    let job = || Case::in_job("NTASKS=4 GPUS=2 NTASKS_PER_GPU=2");
    job().has("$ env -u SLURM_TRES_PER_TASK srun --mpi=pmix --nodes=1 --ntasks=4 --kill");
    job().ranks(3).has("$ env -u SLURM_GPUS -u SLURM_NTASKS_PER_GPU srun").has("--gpus-per-node=2");
    Case::on_login_node("")
        .with(|case| case.setting.request.job.job_args = vec!["--ntasks-per-gpu=2".into()])
        .on_gpus(DefaultRanks::Four)
        .lacks("-per-node");
}

#[test]
fn a_request_for_gpus_that_the_step_cannot_meet_is_replaced() {
    let per_task = || Case::in_job("NTASKS=2 GPUS_PER_TASK=1");
    per_task().ranks(1).lacks("--gpus-per-node");
    per_task().ranks(4).has("-u SLURM_GPUS_PER_TASK").has("--gpus-per-node=2");
    Case::in_job("JOB_NUM_NODES=2 GPUS=4").ranks(1).has("-u SLURM_GPUS").has("--gpus-per-node=2");
}

#[test]
fn the_ranks_get_the_environment_after_export_none() {
    for export in ["NONE", "NIL", "HOME,PATH"] {
        Case::in_job(&format!("EXPORT_ENV={export}")).has("--export=ALL").has("Environment:");
    }
    Case::in_job("EXPORT_ENV=ALL,A=1").lacks("--export");
}

#[test]
fn a_shell_s_cpu_mask_is_dropped_and_a_user_s_binding_is_kept() {
    Case::in_job("STEP_ID=0 CPU_BIND=quiet,mask_cpu:0x1 CPU_BIND_LIST=0x1")
        .has("$ env -u SLURM_CPU_BIND srun");
    Case::in_job("STEP_ID=0 CPU_BIND=cores").lacks("CPU_BIND");
    Case::in_job("CPU_BIND=mask_cpu:0xf,0xf0").lacks("CPU_BIND");
}

#[test]
fn the_user_s_and_the_site_s_mpi_plugin_are_honoured() {
    let all = "none pmi2 pmix cray_shasta";
    let login = |env, default| Case::on_login_node(env).slurm_has(default, all);
    login("MPI_TYPE=pmi2", "none").lacks("--mpi").has("MPI plugin: pmi2, from SLURM_MPI_TYPE");
    for default in ["pmix_v4", "pspmix"] {
        login("", default).lacks("--mpi").has("from this site's MpiDefault");
    }
    login("", "none")
        .with(|case| case.setting.request.job.launcher_args = vec!["--mpi=pmi2".into()])
        .lacks("pmix");
    // With a default that the MPI does not speak, each rank would be alone in its world.
    login("", "pmix").with(|case| case.workload.mpi = Some(MpiKind::Mpich)).has("--mpi=pmi2");
    Case::in_job("STEP_ID=0 MPI_TYPE=pmi2").slurm_has("pmi2", all).has("--mpi=pmix");
}

#[test]
fn mpirun_takes_over_where_slurm_lacks_the_plugin() {
    let without_pmix = |case: Case| case.slurm_has("none", "none pmi2");
    without_pmix(Case::on_login_node("")).has("$ salloc ").has("no pmix plugin");
    without_pmix(Case::in_job(&format!("{ONE_CPU_SHELL} EXPORT_ENV=NONE")))
        .ranks(2)
        .has("$ SRUN_EXPORT_ENV=ALL SLURM_OVERLAP=1 mpirun -n 2 --oversubscribe ./heat");
    let changes: [fn(&mut Case); 2] = [
        |case| case.facts.mpirun = None,
        |case| case.setting.request.launcher = Some(Launcher::SRUN),
    ];
    for change in changes {
        let failure = without_pmix(Case::in_job("")).with(change).plan().unwrap_err();
        assert!(failure.what().starts_with("this Slurm has no pmix plugin"), "{failure:?}");
    }
}

#[test]
fn a_batch_script_keeps_slurm_s_configuration_and_nothing_of_this_job() {
    let mut case = Case::in_job("CONF=/site.conf MPI_TYPE=pmix_v4 NTASKS=9");
    let lines = enter_batch_script(&mut case.setting);
    assert!(lines.contains(&"export SLURM_MPI_TYPE=pmix_v4".into()), "{lines:?}");
    assert_eq!(case.setting.env.get("SLURM_CONF"), Some("/site.conf"));
    case.has("--ntasks=4 ").lacks("--mpi");
}
