package io.verbena.pml.ucx;

import java.nio.ByteBuffer;

/** What a peer needs to reach one part of a window. A key that is empty stands for something that is not offered. */
@SuppressWarnings("ArrayRecordComponent") // Keys are never compared.
record UcxWindowKey(byte[] worker, long address, byte[] memoryKey, long words, byte[] wordsKey) {
    byte[] encode() {
        return ByteBuffer.allocate(
                        2 * Long.BYTES + 3 * Integer.BYTES + worker.length + memoryKey.length + wordsKey.length)
                .putInt(worker.length)
                .put(worker)
                .putLong(address)
                .putInt(memoryKey.length)
                .put(memoryKey)
                .putLong(words)
                .putInt(wordsKey.length)
                .put(wordsKey)
                .array();
    }

    static UcxWindowKey decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        return new UcxWindowKey(bytes(in), in.getLong(), bytes(in), in.getLong(), bytes(in));
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }
}
