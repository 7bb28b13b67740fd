package io.verbena.btl.openib.binding;

import io.verbena.btl.openib.verbs.VerbsException;
import java.util.HashMap;
import java.util.Map;
import jnr.ffi.LastError;
import jnr.ffi.LibraryLoader;
import jnr.ffi.annotations.In;

/** The C functions that are called by name, through jnr-ffi. Pointers are passed as {@code long}. */
public final class Libraries {
    /** The file that holds the verbs. */
    public static final String VERBS = "libibverbs.so.1";

    private static final Map<Class<?>, Object> LOADED = new HashMap<>();

    private Libraries() {}

    /** libibverbs, and what is needed of the C library, which it links to. */
    public interface Ibverbs {
        int ibv_fork_init();

        long ibv_get_device_list(long count);

        void ibv_free_device_list(long list);

        String ibv_get_device_name(long device);

        long ibv_open_device(long device);

        int ibv_close_device(long context);

        int ibv_query_device(long context, long attributes);

        int ibv_query_port(long context, int port, long attributes);

        int ibv_query_gid(long context, int port, int index, long gid);

        int ibv_query_pkey(long context, int port, int index, long pkey);

        long ibv_alloc_pd(long context);

        int ibv_dealloc_pd(long domain);

        long ibv_reg_mr(long domain, long address, long length, int access);

        int ibv_dereg_mr(long region);

        long ibv_create_cq(long context, int entries, long cookie, long channel, int vector);

        int ibv_destroy_cq(long queue);

        long ibv_create_srq(long domain, long attributes);

        int ibv_modify_srq(long queue, long attributes, int mask);

        int ibv_destroy_srq(long queue);

        long ibv_create_qp(long domain, long attributes);

        int ibv_modify_qp(long queuePair, long attributes, int mask);

        int ibv_destroy_qp(long queuePair);

        long ibv_create_ah(long domain, long attributes);

        int ibv_destroy_ah(long handle);

        int ibv_get_async_event(long context, long event);

        void ibv_ack_async_event(long event);

        String ibv_event_type_str(int type);

        int fcntl(int descriptor, int command, int argument);

        String strerror(int errno);
    }

    /** librdmacm. */
    public interface Rdmacm {
        long rdma_create_event_channel();

        void rdma_destroy_event_channel(long channel);

        int rdma_create_id(long channel, long id, long cookie, int portSpace);

        int rdma_destroy_id(long id);

        int rdma_bind_addr(long id, @In byte[] address);

        int rdma_listen(long id, int backlog);

        short rdma_get_src_port(long id);

        int rdma_resolve_addr(long id, @In byte[] source, @In byte[] destination, int timeoutMillis);

        int rdma_resolve_route(long id, int timeoutMillis);

        int rdma_init_qp_attr(long id, long attributes, long mask);

        int rdma_connect(long id, long parameters);

        int rdma_accept(long id, long parameters);

        int rdma_reject(long id, long data, int length);

        int rdma_establish(long id);

        int rdma_get_cm_event(long channel, long event);

        int rdma_ack_cm_event(long event);

        String rdma_event_str(int type);
    }

    /** libibumad. */
    public interface Umad {
        int umad_init();

        int umad_open_port(String device, int port);

        int umad_close_port(int port);

        int umad_register(int port, int managementClass, int version, int rmppVersion, long methods);

        long umad_size();

        long umad_get_mad(long buffer);

        int umad_set_addr(long buffer, int lid, int queuePair, int serviceLevel, int qkey);

        int umad_send(int port, int agent, long buffer, int length, int timeoutMillis, int retries);

        int umad_recv(int port, long buffer, long length, int timeoutMillis);

        int umad_status(long buffer);
    }

    static Ibverbs verbs() {
        return load(Ibverbs.class, VERBS, "libibverbs1 and ibverbs-providers, or rdma-core");
    }

    /** Loads each library once. Do not call first from a class's initializer, which would bury the exception. */
    static synchronized <T> T load(Class<T> functions, String file, String packages) {
        // Left to itself jffi uses sun.misc.Unsafe, for which the JVM prints a warning on every rank.
        System.getProperties().putIfAbsent("jffi.unsafe.disabled", "true");
        try {
            return functions.cast(LOADED.computeIfAbsent(
                    functions,
                    _ -> LibraryLoader.create(functions).failImmediately().load(file)));
        } catch (UnsatisfiedLinkError e) {
            throw new VerbsException(
                    file + " cannot be loaded: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    "Install it (" + packages + "), and check that java.io.tmpdir may hold programs.");
        }
    }

    /** The errno of this thread's latest call through these interfaces. */
    static int errno() {
        return LastError.getLastError(jnr.ffi.Runtime.getSystemRuntime());
    }
}
