package io.verbena.btl.tcp;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One address of one of this host's interfaces. */
record LocalAddress(String interfaceName, int interfaceIndex, Subnet subnet) {
    private static final int UNKNOWN_SPEED = 1000;

    /** The addresses of every interface that is up. */
    static List<LocalAddress> ofThisHost() {
        List<LocalAddress> found = new ArrayList<>();
        try {
            for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (isUp(each)) {
                    for (InterfaceAddress address : each.getInterfaceAddresses()) {
                        found.add(new LocalAddress(
                                each.getName(),
                                each.getIndex(),
                                new Subnet(address.getAddress(), address.getNetworkPrefixLength())));
                    }
                }
            }
        } catch (SocketException e) {
            throw new VerbenaException(
                    "The network interfaces of host " + ProcessContext.hostName() + " cannot be listed: "
                            + e.getMessage() + ".",
                    "Bring an interface up, or do without TCP: --mca btl ^tcp.",
                    e);
        }
        return found;
    }

    private static boolean isUp(NetworkInterface candidate) {
        try {
            return candidate.isUp();
        } catch (SocketException removedMeanwhile) {
            return false;
        }
    }

    InetAddress address() {
        return subnet.address();
    }

    /** In Mbit/s. */
    int bandwidth(Settings settings) {
        Param<Integer> own = TcpParams.BANDWIDTH.member(interfaceName);
        int given = settings.get(settings.isSet(own) ? own : TcpParams.BANDWIDTH);
        if (given > 0) {
            return given;
        }
        try {
            int speed = Integer.parseInt(Files.readString(Path.of("/sys/class/net", interfaceName, "speed"))
                    .strip());
            return speed > 0 ? speed : UNKNOWN_SPEED;
        } catch (IOException | NumberFormatException virtualDevice) {
            return UNKNOWN_SPEED;
        }
    }

    @Override
    public String toString() {
        return interfaceName + " " + subnet;
    }
}
