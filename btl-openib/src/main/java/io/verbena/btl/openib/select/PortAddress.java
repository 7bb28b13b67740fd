package io.verbena.btl.openib.select;

import io.verbena.btl.openib.verbs.PortInfo;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * What peers are told of one port.
 *
 * @param xrcDomain what it shares with the other ranks of its host, or 0 if it does not use XRC
 * @param lid the first of the {@code lids} that it uses
 * @param mtu in bytes
 * @param datagramQueue the queue pair that answers udcm, unless it has a listener
 * @param listener where it answers rdmacm, if it does
 */
public record PortAddress(
        String name,
        PortInfo.Gid gid,
        long subnet,
        int pkey,
        boolean needsGlobalRoute,
        long xrcDomain,
        int lid,
        int lids,
        int modules,
        int mtu,
        int readDepth,
        int datagramQueue,
        @Nullable InetSocketAddress listener) {

    /** Whether the two ports have a protocol, a kind of address, a connection method and a partition in common. */
    boolean canTalkTo(PortAddress other) {
        return gid.protocol() == other.gid.protocol()
                && gid.isIpv4() == other.gid.isIpv4()
                && (listener == null) == (other.listener == null)
                && (listener != null || Pkeys.match(pkey, other.pkey));
    }

    /** For messages: "mlx5_0:1, INFINIBAND, subnet fe80000000000000, udcm, pkey 0xffff". */
    String describe() {
        return name + ", " + gid.protocol() + ", subnet " + Long.toHexString(subnet)
                + (listener == null ? ", udcm, pkey 0x" + Integer.toHexString(pkey) : ", rdmacm");
    }

    void write(DataOutputStream out) throws IOException {
        out.writeUTF(name);
        out.writeLong(gid.prefix());
        out.writeLong(gid.id());
        out.writeUTF(gid.protocol().name());
        out.writeLong(subnet);
        out.writeChar(pkey);
        out.writeBoolean(needsGlobalRoute);
        out.writeLong(xrcDomain);
        out.writeChar(lid);
        out.writeChar(lids);
        out.writeChar(modules);
        out.writeChar(mtu);
        out.writeChar(readDepth);
        out.writeInt(datagramQueue);
        byte[] address = listener == null ? new byte[0] : listener.getAddress().getAddress();
        out.writeByte(address.length);
        out.write(address);
        out.writeChar(listener == null ? 0 : listener.getPort());
    }

    static PortAddress read(DataInputStream in) throws IOException {
        return new PortAddress(
                in.readUTF(),
                new PortInfo.Gid(0, in.readLong(), in.readLong(), PortInfo.Protocol.valueOf(in.readUTF())),
                in.readLong(),
                in.readChar(),
                in.readBoolean(),
                in.readLong(),
                in.readChar(),
                in.readChar(),
                in.readChar(),
                in.readChar(),
                in.readChar(),
                in.readInt(),
                listener(in.readNBytes(in.readByte()), in.readChar()));
    }

    private static @Nullable InetSocketAddress listener(byte[] address, int port) throws IOException {
        return address.length == 0 ? null : new InetSocketAddress(InetAddress.getByAddress(address), port);
    }
}
