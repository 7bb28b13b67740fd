/*
 * Stands in front of libucp, and makes it seem built for the CUDA of fake-cuda.c. A buffer that comes with CUDA's memory
 * type is swapped for its backing. A device pointer that comes without it reaches UCX, and faults.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucp/api/ucp.h>

#define REAL(function) ((__typeof__(&function)) dlsym(RTLD_NEXT, #function))

uint64_t fake_backing(uint64_t pointer);
int fake_holds(uint64_t pointer, uint64_t bytes);

ucs_status_t ucp_context_query(ucp_context_h context, ucp_context_attr_t *attr) {
    ucs_status_t status = REAL(ucp_context_query)(context, attr);
    if (attr->field_mask & UCP_ATTR_FIELD_MEMORY_TYPES) attr->memory_types |= UCS_BIT(UCS_MEMORY_TYPE_CUDA);
    return status;
}

static void *on_host(const char *call, const void *buffer, size_t bytes, ucp_request_param_t *param) {
    if (!(param->op_attr_mask & UCP_OP_ATTR_FIELD_MEMORY_TYPE) || param->memory_type != UCS_MEMORY_TYPE_CUDA) {
        return (void *) buffer;
    }
    if (!fake_holds((uint64_t) buffer, bytes) || (param->op_attr_mask & UCP_OP_ATTR_FIELD_MEMH)) abort();
    dprintf(1, "UCX %s %zu bytes of CUDA memory\n", call, bytes);
    param->memory_type = UCS_MEMORY_TYPE_HOST;
    return (void *) fake_backing((uint64_t) buffer);
}

ucs_status_ptr_t ucp_tag_send_nbx(
        ucp_ep_h ep, const void *buffer, size_t count, ucp_tag_t tag, const ucp_request_param_t *given) {
    ucp_request_param_t param = *given;
    return REAL(ucp_tag_send_nbx)(ep, on_host("sends", buffer, count, &param), count, tag, &param);
}

ucs_status_ptr_t ucp_tag_send_sync_nbx(
        ucp_ep_h ep, const void *buffer, size_t count, ucp_tag_t tag, const ucp_request_param_t *given) {
    ucp_request_param_t param = *given;
    return REAL(ucp_tag_send_sync_nbx)(ep, on_host("sends", buffer, count, &param), count, tag, &param);
}

ucs_status_ptr_t ucp_tag_recv_nbx(
        ucp_worker_h worker, void *buffer, size_t count, ucp_tag_t tag, ucp_tag_t mask, const ucp_request_param_t *given) {
    ucp_request_param_t param = *given;
    return REAL(ucp_tag_recv_nbx)(worker, on_host("receives", buffer, count, &param), count, tag, mask, &param);
}
