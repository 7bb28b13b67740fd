package io.verbena.platform.abi;

/**
 * A kind of processor, with what the C headers say differently for it.
 *
 * @param name as a C compiler's target has it
 * @param epollEventData the offset of {@code data} in {@code struct epoll_event}, which only x86-64 packs
 */
public record Architecture(String name, int epollEventData) {
    public static final Architecture X86_64 = new Architecture("x86_64", 4);
    public static final Architecture AARCH64 = new Architecture("aarch64", 8);

    /** This JVM's. Any other processor is taken to be like aarch64, which has Linux's generic ABI. */
    public static final Architecture CURRENT = "amd64".equals(System.getProperty("os.arch")) ? X86_64 : AARCH64;
}
