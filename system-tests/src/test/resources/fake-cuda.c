/*
 * Stands in for the CUDA driver. Device pointers lie in a range that faults when the CPU touches it, and a copy fails
 * unless a context is current on the calling thread. Every other allocation is as one from a pool, which names none.
 */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { SUCCESS = 0, INVALID_VALUE = 1, INVALID_DEVICE = 101, INVALID_CONTEXT = 201 };
enum { ATTRIBUTE_CONTEXT = 1, ATTRIBUTE_MEMORY_TYPE = 2, ATTRIBUTE_DEVICE_ORDINAL = 9, MEMORY_TYPE_DEVICE = 2 };
enum { ORDINAL = 3, DEVICE = 7 };

static char memory[1 << 20], pooled[sizeof memory], context;
static uint64_t base, used, allocations;
static __thread int depth;

int fake_holds(uint64_t pointer, uint64_t bytes) {
    return base && pointer >= base && pointer + bytes <= base + used;
}

uint64_t fake_allocate(uint64_t bytes) {
    if (!base) base = (uint64_t) mmap(0, sizeof memory, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(pooled + used, allocations++ % 2, bytes);
    used += bytes;
    return base + used - bytes;
}

/* Where the test can see what the device holds. */
uint64_t fake_backing(uint64_t pointer) {
    return (uint64_t) memory + (pointer - base);
}

int cuPointerGetAttribute(void *data, int attribute, uint64_t pointer) {
    if (!fake_holds(pointer, 1)) return INVALID_VALUE;
    if (attribute == ATTRIBUTE_CONTEXT) *(void **) data = pooled[pointer - base] ? 0 : &context;
    else if (attribute == ATTRIBUTE_DEVICE_ORDINAL) *(int *) data = ORDINAL;
    else if (attribute == ATTRIBUTE_MEMORY_TYPE) *(unsigned *) data = MEMORY_TYPE_DEVICE;
    else return INVALID_VALUE;
    return SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = DEVICE;
    return ordinal == ORDINAL ? SUCCESS : INVALID_DEVICE;
}

int cuDevicePrimaryCtxRetain(void **primary, int device) {
    *primary = &context;
    return device == DEVICE ? SUCCESS : INVALID_DEVICE;
}

int cuCtxPushCurrent_v2(void *pushed) {
    return pushed == &context && depth++ == 0 ? SUCCESS : INVALID_CONTEXT;
}

int cuCtxPopCurrent_v2(void **popped) {
    *popped = &context;
    return depth-- == 1 ? SUCCESS : INVALID_CONTEXT;
}

int cuStreamSynchronize(void *stream) {
    return depth && !stream ? SUCCESS : INVALID_CONTEXT;
}

static int copy(void *to, const void *from, uint64_t pointer, size_t bytes) {
    if (!depth) return INVALID_CONTEXT;
    if (!fake_holds(pointer, bytes)) return INVALID_VALUE;
    memcpy(to, from, bytes);
    return SUCCESS;
}

int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t bytes) {
    return copy(to, (void *) fake_backing(from), from, bytes);
}

int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t bytes) {
    return copy((void *) fake_backing(to), from, to, bytes);
}
