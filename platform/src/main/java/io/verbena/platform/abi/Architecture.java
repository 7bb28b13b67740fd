package io.verbena.platform.abi;

/**
 * A kind of processor, with what the C headers say differently for it.
 *
 * @param name as a C compiler's target has it
 * @param epollEventData the offset of {@code data} in {@code struct epoll_event}, which only x86-64 packs
 * @param membarrier the number of that system call, for which libc has no function; -1 if unknown
 */
public record Architecture(String name, int epollEventData, int membarrier) {
    public static final Architecture X86_64 = new Architecture("x86_64", 4, 324);
    public static final Architecture AARCH64 = new Architecture("aarch64", 8, 283);

    /** This JVM's. */
    public static final Architecture CURRENT = switch (System.getProperty("os.arch", "")) {
        case "amd64" -> X86_64;
        case "aarch64" -> AARCH64;
        default -> new Architecture("unknown", AARCH64.epollEventData, -1);
    };
}
