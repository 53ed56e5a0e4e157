use std::{
    ffi::{c_char, c_int},
    ptr,
};

/// Its value in MPICH's mpi.h, and so in Cray's.
const MPI_COMM_WORLD: c_int = 0x4400_0000;

unsafe extern "C" {
    fn MPI_Init(argc: *mut c_int, argv: *mut *mut *mut c_char) -> c_int;
    fn MPI_Comm_rank(communicator: c_int, rank: *mut c_int) -> c_int;
    fn MPI_Finalize() -> c_int;
}

fn main() {
    let mut rank = 0;
    // SAFETY: the calls are in MPI's order, and it takes null for the arguments of `main`.
    // An error in any of them ends the job.
    unsafe {
        MPI_Init(ptr::null_mut(), ptr::null_mut());
        MPI_Comm_rank(MPI_COMM_WORLD, &mut rank);
        println!("Rank {rank} has started");
        MPI_Finalize();
    }
}
