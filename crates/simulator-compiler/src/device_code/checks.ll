; The checks that are inlined into device code. The simulator's kernel/abi.rs describes a site.

%Site = type { i64, i64, i64, ptr, i32, i32, i32, i32, i32, i32 }

declare ptr @__simulator_access(ptr, ptr, i64) nounwind nonlazybind
declare void @__simulator_local_overflow(ptr, ptr, i64, ptr, i64) nounwind noreturn cold
declare void @__simulator_division_by_zero(ptr) nounwind cold
declare void @__simulator_printf_argument(i64) nounwind
declare i32 @__simulator_printf(ptr, ptr) nounwind
declare void @__simulator_trap(ptr) nounwind noreturn

; Returns the address of the bytes that a device address stands for.
; The rotation moves the bits of a misaligned address to the top, so one comparison checks both.
define internal ptr @simulator.translate(ptr %site, ptr %pointer, i64 %size, i64 %align_log2) alwaysinline nounwind {
  %address = ptrtoint ptr %pointer to i64
  %start = load i64, ptr %site
  %count_field = getelementptr %Site, ptr %site, i32 0, i32 1
  %count = load i64, ptr %count_field
  %distance = sub i64 %address, %start
  %low = lshr i64 %distance, %align_log2
  %negated = sub i64 0, %align_log2
  %shift = and i64 %negated, 63
  %high = shl i64 %distance, %shift
  %index = or i64 %low, %high
  %is_known = icmp ult i64 %index, %count
  br i1 %is_known, label %known, label %ask, !prof !{!"branch_weights", i32 1000, i32 1}
known:
  %offset_field = getelementptr %Site, ptr %site, i32 0, i32 2
  %offset = load i64, ptr %offset_field
  %sum = add i64 %address, %offset
  %translated = inttoptr i64 %sum to ptr
  ret ptr %translated
ask:
  %answer = call ptr @__simulator_access(ptr %site, ptr %pointer, i64 %size)
  ret ptr %answer
}

define internal void @simulator.check_local(ptr %site, ptr %pointer, i64 %size, ptr %variable, i64 %length) alwaysinline nounwind {
  %address = ptrtoint ptr %pointer to i64
  %start = ptrtoint ptr %variable to i64
  %distance = sub i64 %address, %start
  %room = sub i64 %length, %distance
  %starts_inside = icmp ule i64 %distance, %length
  %fits = icmp ule i64 %size, %room
  %is_inside = and i1 %starts_inside, %fits
  br i1 %is_inside, label %inside, label %outside
inside:
  ret void
outside:
  call void @__simulator_local_overflow(ptr %site, ptr %pointer, i64 %size, ptr %variable, i64 %length)
  unreachable
}

define internal void @simulator.check_divisor(ptr %site, i1 %is_zero) alwaysinline nounwind {
  br i1 %is_zero, label %zero, label %fine
zero:
  call void @__simulator_division_by_zero(ptr %site)
  br label %fine
fine:
  ret void
}
