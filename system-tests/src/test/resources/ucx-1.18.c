/*
 * Stands in front of libucp, and poses as 1.18. That version crashes when a peer dies while it has the key to a buffer
 * that came without a memory handle, so this one aborts as soon as it is given a long one.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <ucp/api/ucp.h>

#define REAL(function) ((__typeof__(&function)) dlsym(RTLD_NEXT, #function))

const char *ucp_get_version_string(void) {
    return "1.18.1";
}

static void check(size_t count, const ucp_request_param_t *param) {
    if (count > 8192 && !(param->op_attr_mask & (UCP_OP_ATTR_FIELD_MEMH | UCP_OP_ATTR_FIELD_DATATYPE))) abort();
}

ucs_status_ptr_t ucp_tag_send_sync_nbx(
        ucp_ep_h ep, const void *buffer, size_t count, ucp_tag_t tag, const ucp_request_param_t *param) {
    check(count, param);
    return REAL(ucp_tag_send_sync_nbx)(ep, buffer, count, tag, param);
}

ucs_status_ptr_t ucp_tag_recv_nbx(
        ucp_worker_h worker, void *buffer, size_t count, ucp_tag_t tag, ucp_tag_t mask, const ucp_request_param_t *param) {
    check(count, param);
    return REAL(ucp_tag_recv_nbx)(worker, buffer, count, tag, mask, param);
}
