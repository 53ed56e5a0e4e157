; The start of every code object. The simulator's kernel/abi.rs names each field.

%Kernel = type { ptr, ptr, ptr, ptr, ptr, i64, i64 }
%Parameter = type { ptr, i64, i64 }
%Variable = type { ptr, ptr, i64, i64 }

; The gaps before the first variable that has a value, and before the first that is all zeros.
@__simulator_data_gap = weak hidden global [4096 x i8] zeroinitializer, section ".data"
@__simulator_bss_gap = weak hidden global [4096 x i8] zeroinitializer

; As much as a block can have on any simulated GPU, and a gap.
@__simulator_dynamic_shared = weak hidden global [240640 x i8] zeroinitializer, align 1024
@simulator.no_name = private constant i8 0
@simulator.dynamic_shared = private global %Variable { ptr @simulator.no_name, ptr @__simulator_dynamic_shared, i64 232448, i64 2 }, section "simulator_variables", align 8

; The linker defines these at the ends of the tables' sections, and of the whole file.
@__start_simulator_kernels = external hidden global i8
@__stop_simulator_kernels = external hidden global i8
@__start_simulator_variables = external hidden global i8
@__stop_simulator_variables = external hidden global i8
@__ehdr_start = external hidden global i8
@_end = external hidden global i8

@__simulator_barrier_reached = weak hidden global ptr null, section "simulator_arguments"

@__simulator_module = weak global { i64, ptr, ptr, ptr, ptr, ptr, ptr, ptr } { i64 1, ptr @__start_simulator_kernels, ptr @__stop_simulator_kernels, ptr @__start_simulator_variables, ptr @__stop_simulator_variables, ptr @__ehdr_start, ptr @_end, ptr @__simulator_barrier_reached }

@llvm.used = appending global [3 x ptr] [ptr @simulator.kernels, ptr @simulator.variables, ptr @simulator.dynamic_shared], section "llvm.metadata"
