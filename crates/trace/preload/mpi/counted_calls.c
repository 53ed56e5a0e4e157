// Defines the wrappers that take counts, and their forms for the large counts of MPI 4.
#include "collectives.h"
#include "messages.h"

#define Count int
#define Offset int
#define COUNTED(name, ...) WRAP_AS(name, name, __VA_ARGS__)
#include "counted_calls.h"

#if MPI_VERSION >= 4
#undef Count
#undef Offset
#undef COUNTED
#define Count MPI_Count
#define Offset MPI_Aint
// They are recorded under the usual names, as Fortran and mpi4py choose them without being asked.
#define COUNTED(name, ...) WRAP_AS(name##_c, name, __VA_ARGS__)
#include "counted_calls.h"
#endif
