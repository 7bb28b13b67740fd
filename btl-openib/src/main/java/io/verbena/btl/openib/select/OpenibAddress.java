package io.verbena.btl.openib.select;

import io.verbena.spi.job.BusinessCard;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * This transport's entry on a rank's card.
 *
 * @param queues the signature of its receive queues
 * @param anySubnet whether it lets ports of different subnets pair up
 */
public record OpenibAddress(String queues, boolean anySubnet, List<PortAddress> ports) {
    private static final String KEY = "btl_openib";

    /** Each port's subnet ID in 8 big-endian bytes, by which collectives group ranks. */
    private static final String SUBNETS_KEY = "ib_subnets";

    public void putOn(BusinessCard card) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ByteBuffer subnets = ByteBuffer.allocate(Long.BYTES * ports.size());
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(queues);
            out.writeBoolean(anySubnet);
            for (PortAddress port : ports) {
                port.write(out);
                subnets.putLong(port.subnet());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        card.put(KEY, bytes.toByteArray());
        card.put(SUBNETS_KEY, subnets.array());
    }

    /** For messages. */
    public String describePorts() {
        StringJoiner text = new StringJoiner("; ");
        for (PortAddress port : ports) {
            text.add(port.describe());
        }
        return text.toString();
    }

    /** Returns null if the rank has not opened this transport. */
    public static @Nullable OpenibAddress from(BusinessCard card) {
        byte[] entry = card.get(KEY);
        if (entry == null) {
            return null;
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(entry))) {
            OpenibAddress read = new OpenibAddress(in.readUTF(), in.readBoolean(), new ArrayList<>());
            while (in.available() > 0) {
                read.ports.add(PortAddress.read(in));
            }
            return read;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
