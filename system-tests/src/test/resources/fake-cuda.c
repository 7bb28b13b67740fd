/*
 * Stands in for the CUDA driver. Device pointers lie in a range that faults when the CPU touches it, and a copy fails
 * unless the buffer's context is current on the calling thread.
 */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { SUCCESS = 0, INVALID_VALUE = 1, INVALID_CONTEXT = 201 };
enum { ATTRIBUTE_CONTEXT = 1, ATTRIBUTE_MEMORY_TYPE = 2, MEMORY_TYPE_DEVICE = 2 };

static char memory[1 << 20], context;
static uint64_t base, used;
static __thread int depth;

static int on_device(uint64_t pointer, uint64_t bytes) {
    return base && pointer >= base && pointer + bytes <= base + used;
}

uint64_t fake_allocate(uint64_t bytes) {
    if (!base) base = (uint64_t) mmap(0, sizeof memory, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    used += bytes;
    return base + used - bytes;
}

/* Where the test can see what the device holds. */
uint64_t fake_backing(uint64_t pointer) {
    return (uint64_t) memory + (pointer - base);
}

int cuPointerGetAttribute(void *data, int attribute, uint64_t pointer) {
    if (!on_device(pointer, 1)) return INVALID_VALUE;
    if (attribute == ATTRIBUTE_CONTEXT) *(void **) data = &context;
    else if (attribute == ATTRIBUTE_MEMORY_TYPE) *(unsigned *) data = MEMORY_TYPE_DEVICE;
    else return INVALID_VALUE;
    return SUCCESS;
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
    if (!on_device(pointer, bytes)) return INVALID_VALUE;
    memcpy(to, from, bytes);
    return SUCCESS;
}

int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t bytes) {
    return copy(to, (void *) fake_backing(from), from, bytes);
}

int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t bytes) {
    return copy((void *) fake_backing(to), from, to, bytes);
}
