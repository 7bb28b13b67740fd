package io.verbena.coll.ucc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.coll.OffloadArguments;
import io.verbena.spi.coll.OffloadTeam;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** A {@code ucc_team_h}, and its requests. */
final class UccTeam implements OffloadTeam {
    static final String FIX =
            "Run with --check to find counts that disagree between ranks, or with --mca coll_ucc_enable 0.";

    private final NativeLibrary ucc;
    private final UccErrorWatch errors;
    private final long init;
    private final long post;
    private final long finalize;
    private final long team;

    /** UCC keeps the address of the members' ranks. */
    private final MemorySegment members;

    /** A {@code ucc_coll_args_t}, and after it room for the request. */
    private final MemorySegment scratch;

    UccTeam(NativeLibrary ucc, UccErrorWatch errors, long context, int id, int[] ranks, int own) {
        this.ucc = ucc;
        this.errors = errors;
        init = ucc.address("ucc_collective_init");
        post = ucc.address("ucc_collective_post");
        finalize = ucc.address("ucc_collective_finalize");
        Arena lasting = Arena.ofAuto();
        members = lasting.allocateFrom(JAVA_INT, ranks);
        scratch = lasting.allocate(UccAbi.STRUCTURE_ROOM + Long.BYTES, Long.BYTES);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = arena.allocate(UccAbi.STRUCTURE_ROOM, Long.BYTES);
            parameters.set(
                    JAVA_LONG,
                    UccAbi.UCC_TEAM_PARAMS__MASK,
                    UccAbi.UCC_TEAM_PARAM_FIELD_EP
                            | UccAbi.UCC_TEAM_PARAM_FIELD_EP_RANGE
                            | UccAbi.UCC_TEAM_PARAM_FIELD_EP_MAP
                            | UccAbi.UCC_TEAM_PARAM_FIELD_ID);
            parameters.set(JAVA_LONG, UccAbi.UCC_TEAM_PARAMS__EP, own);
            parameters.set(JAVA_INT, UccAbi.UCC_TEAM_PARAMS__EP_RANGE, UccAbi.UCC_COLLECTIVE_EP_RANGE_CONTIG);
            parameters.set(JAVA_INT, UccAbi.UCC_TEAM_PARAMS__EP_MAP__TYPE, UccAbi.UCC_EP_MAP_ARRAY);
            parameters.set(JAVA_LONG, UccAbi.UCC_TEAM_PARAMS__EP_MAP__EP_NUM, ranks.length);
            parameters.set(JAVA_LONG, UccAbi.UCC_TEAM_PARAMS__EP_MAP__ARRAY__MAP, members.address());
            parameters.set(JAVA_LONG, UccAbi.UCC_TEAM_PARAMS__EP_MAP__ARRAY__ELEM_SIZE, Integer.BYTES);
            parameters.set(JAVA_LONG, UccAbi.UCC_TEAM_PARAMS__ID, id);
            MemorySegment handle = arena.allocate(JAVA_LONG);
            check(
                    "make a team",
                    ucc.call("ucc_team_create_post", arena.allocateFrom(JAVA_LONG, context), 1, parameters, handle));
            team = handle.get(JAVA_LONG, 0);
        }
    }

    @Override
    public boolean isReady() {
        return check("make a team", ucc.call("ucc_team_create_test", team)) == UccAbi.UCC_OK;
    }

    @Override
    public long prepare(OffloadArguments call) {
        long arguments = scratch.address();
        long request = arguments + UccAbi.STRUCTURE_ROOM;
        UccCollArgs.write(arguments, call);
        int status = (int) NativeCall.call(init, arguments, request, team, 0, 0, 0);
        if (status == UccAbi.UCC_ERR_NOT_SUPPORTED || status == UccAbi.UCC_ERR_NOT_IMPLEMENTED) {
            return DECLINED;
        }
        check("prepare a collective", status);
        return RawMemory.getLong(request);
    }

    @Override
    public void post(long request) {
        check("start a collective", errors.call(post, request));
    }

    @Override
    public boolean isDone(long request) {
        return check("finish a collective", RawMemory.getInt(request + UccAbi.UCC_COLL_REQ__STATUS)) == UccAbi.UCC_OK;
    }

    @Override
    public void free(long request) {
        check("free a request", NativeCall.call(finalize, request, 0, 0, 0, 0, 0));
    }

    @Override
    @SuppressWarnings("ReachabilityFenceUsage") // After an exception the job ends.
    public void close() {
        int status;
        do {
            status = check("free a team", ucc.call("ucc_team_destroy", team));
        } while (status == UccAbi.UCC_INPROGRESS);
        Reference.reachabilityFence(members);
    }

    private int check(String attempt, long status) {
        if ((int) status < 0) {
            throw new VerbenaException(
                    "UCC cannot " + attempt + ": " + UccLibrary.describe(ucc, (int) status) + ".", FIX);
        }
        return (int) status;
    }
}
