// A stand-in for Cray's GPU Transport Layer, libmpi_gtl_hsa and libmpi_gtl_cuda.
// No program calls GTL: libmpi_cray looks for it in MPI_Init. That is why linkers like to drop it.
int stand_in_gtl;
