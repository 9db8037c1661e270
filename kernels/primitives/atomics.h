/* Integer atomics, whose results do not depend on order. `take_ticket` adds one and returns what was there.
 */
#pragma once

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
INLINE int take_ticket(GLOBAL int *slot) { return atomic_inc(slot); }
INLINE void add_to_slot(GLOBAL index64 *slot, index64 value) { atom_add(slot, value); }
INLINE void raise_slot(GLOBAL unsigned long *slot, unsigned long value) { atom_max(slot, value); }
#elif defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
INLINE int take_ticket(int *slot) { return atomicAdd(slot, 1); }
INLINE void add_to_slot(index64 *slot, index64 value) {
  atomicAdd((unsigned long long *)slot, (unsigned long long)value);
}
INLINE void raise_slot(unsigned long *slot, unsigned long value) {
  atomicMax((unsigned long long *)slot, (unsigned long long)value);
}
#else
/* NOLINTBEGIN(readability-non-const-parameter): the builtins write */
INLINE int take_ticket(int *slot) { return __atomic_fetch_add(slot, 1, __ATOMIC_RELAXED); }
INLINE void add_to_slot(index64 *slot, index64 value) { __atomic_fetch_add(slot, value, __ATOMIC_RELAXED); }
INLINE void raise_slot(unsigned long *slot, unsigned long value) {
  for (unsigned long seen = __atomic_load_n(slot, __ATOMIC_RELAXED); seen < value;)
    if (__atomic_compare_exchange_n(slot, &seen, value, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return;
}
/* NOLINTEND(readability-non-const-parameter) */
#endif
