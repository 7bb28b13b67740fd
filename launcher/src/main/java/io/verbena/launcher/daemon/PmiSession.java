package io.verbena.launcher.daemon;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.platform.report.RankReport;
import io.verbena.platform.wireup.FaultNotice;
import io.verbena.platform.wireup.LauncherService;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Serves PMI-1 to one rank. Beyond the protocol, {@code init} names the rank, {@code abort} carries a message,
 * {@code warn} gives a warning and {@code ask} reaches mpirun. No request blocks the session, so an abort is heard during a fence.
 */
final class PmiSession {
    private static final int LONGEST_VALUE = 1 << 16;

    private final DaemonContext context;
    private final ByteChannel channel;
    private final Map<String, LocalProc> expected;

    /** Set from Init to Finalize. */
    private @Nullable LocalProc rank;

    PmiSession(DaemonContext context, ByteChannel channel, Map<String, LocalProc> expected) {
        this.context = context;
        this.channel = channel;
        this.expected = expected;
    }

    void serve() throws InterruptedException {
        try (BufferedReader in = new BufferedReader(
                new InputStreamReader(Channels.newInputStream(channel), StandardCharsets.US_ASCII))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Map<String, String> request = fields(line);
                if (rank == null) {
                    init(request);
                } else {
                    handle(rank, request);
                }
            }
        } catch (IllegalArgumentException malformed) {
            context.send(new RmlMessage.Failure(1, rank + " sent a malformed PMI request: " + malformed.getMessage()));
        } catch (IOException reset) {
            // The same as the end of the stream.
        }
        if (rank != null) {
            rank.connectionLost();
        }
    }

    private void init(Map<String, String> request) {
        long pid = Long.parseLong(request.getOrDefault("pid", "0"));
        LocalProc named = expected.get(request.getOrDefault("pmiid", ""));
        if (named == null || !"init".equals(request.get("cmd"))) {
            answer("cmd=response_to_init rc=-1 msg=this_is_no_rank_of_the_job");
        } else if (named.isAncestorOf(pid)) {
            answer("cmd=response_to_init rc=0 singleton=1");
        } else if (!named.enterMpi(pid)) {
            answer("cmd=response_to_init rc=-1 msg=another_process_has_called_Init_as_rank_" + named.number());
        } else {
            rank = named;
            answer("cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0 rank=" + named.number() + " inits="
                    + named.inits() + " size=" + named.job().plan().ranks().size());
        }
    }

    private void handle(LocalProc from, Map<String, String> request) {
        JobPlan plan = from.job().plan();
        KeyValueSpace values = from.job().values();
        switch (request.getOrDefault("cmd", "")) {
            case "get_maxes" -> answer("cmd=maxes kvsname_max=256 keylen_max=256 vallen_max=" + LONGEST_VALUE);
            case "get_my_kvsname" -> answer("cmd=my_kvsname kvsname=job" + plan.number());
            case "get_appnum" ->
                answer("cmd=appnum appnum=" + plan.ranks().get(from.number()).program());
            case "get_universe_size" -> answer("cmd=universe_size size=" + plan.universeSize());
            case "put" -> {
                values.put(request.getOrDefault("key", ""), request.getOrDefault("value", ""));
                answer("cmd=put_result rc=0");
            }
            case "get" ->
                values.get(
                        request.getOrDefault("key", ""),
                        value -> answer(
                                "cmd=get_result " + (value == null ? "rc=-1 msg=no_such_key" : "rc=0 value=" + value)));
            case "barrier_in" -> values.rankArrives(from, () -> answer("cmd=barrier_out"));
            case "ask" ->
                from.job()
                        .ask(
                                from.number(),
                                LauncherService.valueOf(request.getOrDefault("service", "")),
                                LauncherService.decode(request.getOrDefault("words", "")),
                                words -> answer("cmd=answer words=" + LauncherService.encode(words)));
            case "report" ->
                context.send(new RmlMessage.Reported(
                        plan.number(), from.number(), RankReport.decode(request.getOrDefault("value", ""))));
            case "warn" -> context.send(new RmlMessage.Warning(from.toString(), message(request)));
            case "announce" ->
                context.send(new RmlMessage.Announced(
                        plan.number(), from.number(), FaultNotice.decode(request.getOrDefault("value", ""))));
            case "abort" -> {
                RmlMessage.Failure failure = from.failure(
                        exitStatus(Integer.parseInt(request.getOrDefault("exitcode", "1"))),
                        from + ": " + message(request));
                context.send(request.containsKey("alone") ? from.lost(failure) : failure);
            }
            case "finalize" -> {
                from.leaveMpi();
                rank = null;
                answer("cmd=finalize_ack");
            }
            default -> answer("cmd=error rc=-1 msg=unknown_command");
        }
    }

    /** A status has eight bits, and a code such as 256 must not read as success. */
    private static int exitStatus(int code) {
        return code != 0 && (code & 0xff) == 0 ? 1 : code & 0xff;
    }

    private static String message(Map<String, String> request) {
        return new String(Base64.getUrlDecoder().decode(request.getOrDefault("message", "")), StandardCharsets.UTF_8);
    }

    private static Map<String, String> fields(String line) {
        Map<String, String> fields = new HashMap<>();
        for (String word : line.split(" ", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) {
                fields.put(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        return fields;
    }

    private void answer(String line) {
        try {
            channel.write(ByteBuffer.wrap((line + "\n").getBytes(StandardCharsets.US_ASCII)));
        } catch (IOException rankGone) {
            // Its exit is reported, with the cause.
        }
    }
}
