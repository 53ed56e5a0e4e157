//! One rank's failure ends the whole job, and is printed. The launcher starts this test
//! binary again as the ranks.

use std::{env, time::Duration};

use causes::Failure;
use mpi::traits::*;
use toolkits::{Env, Mpi};

const HOW: &str = "LAST_RANK_FAILS_BY";

fn rank_main(how: &str) {
    ranks::run(|world| {
        if world.rank() == world.size() - 1 {
            assert!(how != "panic", "on purpose");
            return Err(Failure::new("someCall failed on purpose").fix("nothing"));
        }
        world.barrier();
        Ok(())
    });
}

fn stderr_of_failed_job(how: &str) -> String {
    let launcher = Mpi::find(&Env::current()).unwrap().launcher(&Env::current()).unwrap();
    let mut job = assert_cmd::Command::new(launcher);
    job.args(["-n", "3"]).arg(env::current_exe().unwrap()).arg("--nocapture").env(HOW, how);
    job.envs(
        [
            "OMPI_ALLOW_RUN_AS_ROOT",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "OMPI_MCA_rmaps_base_oversubscribe",
        ]
        .map(|name| (name, "1")),
    );
    job.env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
        .timeout(Duration::from_secs(60));
    String::from_utf8_lossy(&job.assert().code(1).get_output().stderr).into_owned()
}

#[test]
fn an_error_and_a_panic_each_end_the_job() {
    if let Ok(how) = env::var(HOW) {
        return rank_main(&how);
    }
    let error = stderr_of_failed_job("error");
    assert!(
        error.contains("error: rank 2: someCall failed on purpose\n  fix: nothing\n"),
        "{error}"
    );
    let panic = stderr_of_failed_job("panic");
    assert!(
        panic.contains("error: rank 2: panicked at ") && panic.contains("\n  on purpose\n"),
        "{panic}"
    );
}
