package io.verbena.launcher.doctor;

/** What the doctor looks at, in the order of its report. */
enum CheckTopic {
    VERBENA("Verbena", "Install the same release on every host, or share one installation."),
    JDK("JDK", "Install the same JDK on every host, or point JAVA_HOME at a shared one."),
    MEMLOCK(
            "memlock",
            "Give every host the same memlock line in /etc/security/limits.conf, and LimitMEMLOCK in the units of sshd and slurmd."),
    HCAS("HCA ports", "Bring up the ports that are down, or name those that all hosts have in btl_openib_if_include."),
    SUBNETS("Subnet prefixes", "Cable the hosts to the same fabrics: only ports with equal prefixes are paired."),
    COMPONENTS(
            "Component",
            "Install the same libraries on every host, or exclude the component everywhere, as with --mca pml ^ucx."),
    SHARED_MEMORY(
            "Shared memory",
            "None is needed while the smallest is large enough. To change a size: mount -o remount,size=4g /dev/shm."),
    NETWORKS("Networks", "Name a network that all hosts are on in btl_tcp_if_include."),
    FILES("Parameter files", "Make the files the same on every host: a host's own file applies to its ranks only.");

    final String label;

    /** What to do where hosts differ. */
    final String fix;

    CheckTopic(String label, String fix) {
        this.label = label;
        this.fix = fix;
    }
}
