package io.verbena.spi.job;

import io.verbena.mca.VerbenaException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How to reach one process: its host's name, and an entry from each transport that it has opened. */
public final class BusinessCard {
    private final String host;
    private final Map<String, byte[]> entries = new TreeMap<>();

    public BusinessCard(String host) {
        this.host = host;
    }

    public String host() {
        return host;
    }

    /** Sets a transport's entry, by convention under the component's full name, such as {@code btl_tcp}. */
    public void put(String key, byte[] value) {
        entries.put(key, value.clone());
    }

    /** A transport's entry, or null if the process has not opened that transport. */
    public byte @Nullable [] get(String key) {
        return entries.get(key);
    }

    public byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(host);
            out.writeInt(entries.size());
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.writeUTF(entry.getKey());
                out.writeInt(entry.getValue().length);
                out.write(entry.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static BusinessCard decode(byte[] encoded) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded))) {
            BusinessCard card = new BusinessCard(in.readUTF());
            for (int left = in.readInt(); left > 0; left--) {
                card.entries.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
            return card;
        } catch (IOException | IllegalArgumentException e) {
            throw new VerbenaException(
                    "A peer's addresses arrived damaged.",
                    "Check that every rank runs the same version of Verbena.",
                    e);
        }
    }
}
