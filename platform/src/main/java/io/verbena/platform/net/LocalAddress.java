package io.verbena.platform.net;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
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
public record LocalAddress(String interfaceName, int interfaceIndex, Subnet subnet) {

    /** The addresses of every interface that is up. */
    public static List<LocalAddress> ofThisHost() {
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
                    "The network interfaces of host " + LocalHost.name() + " cannot be listed: " + e.getMessage() + ".",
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

    public InetAddress address() {
        return subnet.address();
    }

    @Override
    public String toString() {
        return interfaceName + " " + subnet;
    }

    /** The interface's speed in Mbit/s; not positive if the kernel does not know it. */
    public int speed() {
        try {
            return Integer.parseInt(Files.readString(Path.of("/sys/class/net", interfaceName, "speed"))
                    .strip());
        } catch (IOException | NumberFormatException virtualDevice) {
            return 0;
        }
    }
}
