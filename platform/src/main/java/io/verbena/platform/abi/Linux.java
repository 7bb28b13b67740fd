package io.verbena.platform.abi;

/**
 * What the C headers say alike on every {@link Architecture}. {@code SIZEOF_A} is the size of {@code struct a}, and
 * {@code A__B} the offset of its member {@code b}. A test compiles each against the headers.
 */
public final class Linux {
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EFAULT = 14;
    public static final int EBUSY = 16;
    public static final int EEXIST = 17;
    public static final int ENOTDIR = 20;
    public static final int EISDIR = 21;
    public static final int EINVAL = 22;
    public static final int ETXTBSY = 26;
    public static final int EFBIG = 27;
    public static final int ENOSPC = 28;
    public static final int ESPIPE = 29;
    public static final int EROFS = 30;
    public static final int ENAMETOOLONG = 36;
    public static final int ELOOP = 40;
    public static final int EADDRINUSE = 98;
    public static final int EADDRNOTAVAIL = 99;
    public static final int ENETUNREACH = 101;
    public static final int ECONNABORTED = 103;
    public static final int ETIMEDOUT = 110;
    public static final int EHOSTUNREACH = 113;
    public static final int EINPROGRESS = 115;
    public static final int EDQUOT = 122;

    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int O_CREAT = 0x40;
    public static final int O_EXCL = 0x80;
    public static final int O_NOCTTY = 0x100;
    public static final int FASYNC = 0x2000;

    public static final int O_NONBLOCK = 0x800;
    public static final int O_CLOEXEC = 0x80000;
    public static final int SEEK_END = 2;
    public static final int F_GETFL = 3;
    public static final int F_SETFL = 4;
    public static final int F_OFD_SETLKW = 38;
    public static final int F_RDLCK = 0;
    public static final int F_WRLCK = 1;
    public static final int F_UNLCK = 2;
    public static final int NFS_SUPER_MAGIC = 0x6969;
    public static final int SIZEOF_FLOCK = 32;
    public static final int FLOCK__L_TYPE = 0;
    public static final int FLOCK__L_START = 8;
    public static final int FLOCK__L_LEN = 16;
    public static final int SIZEOF_STATFS = 120;
    public static final int STATFS__F_TYPE = 0;

    public static final int MFD_CLOEXEC = 1;
    public static final int MS_ASYNC = 1;
    public static final int MADV_POPULATE_READ = 22;
    public static final int MADV_POPULATE_WRITE = 23;
    public static final int CAP_IPC_LOCK = 14;
    public static final int PR_SET_PTRACER = 0x59616d61;

    public static final int MEMBARRIER_CMD_PRIVATE_EXPEDITED = 8;
    public static final int MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED = 16;
    public static final int SIZEOF_IOVEC = 16;
    public static final int IOVEC__IOV_LEN = 8;

    public static final int AF_UNIX = 1;
    public static final int AF_INET = 2;
    public static final int AF_INET6 = 10;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_NONBLOCK = 0x800;
    public static final int SOCK_CLOEXEC = 0x80000;
    public static final int SOL_SOCKET = 1;
    public static final int SO_REUSEADDR = 2;
    public static final int SO_SNDBUF = 7;
    public static final int SO_RCVBUF = 8;
    public static final int SO_KEEPALIVE = 9;
    public static final int IPPROTO_TCP = 6;
    public static final int TCP_NODELAY = 1;
    public static final int TCP_KEEPIDLE = 4;
    public static final int TCP_KEEPINTVL = 5;
    public static final int TCP_KEEPCNT = 6;
    public static final int MSG_DONTWAIT = 0x40;
    public static final int MSG_NOSIGNAL = 0x4000;
    public static final int MSG_MORE = 0x8000;
    public static final int SHUT_WR = 1;
    public static final int SHUT_RDWR = 2;
    public static final int SOCKADDR__SA_FAMILY = 0;
    public static final int SOCKADDR_IN__SIN_PORT = 2;
    public static final int SOCKADDR_IN__SIN_ADDR = 4;
    public static final int SOCKADDR_IN6__SIN6_ADDR = 8;
    public static final int SIZEOF_SOCKADDR_IN6 = 28;
    public static final int SOCKADDR_UN__SUN_PATH = 2;
    public static final int SIZEOF_SOCKADDR_UN = 110;
    public static final int SCM_RIGHTS = 1;
    public static final int MSG_CMSG_CLOEXEC = 0x40000000;
    public static final int SIZEOF_MSGHDR = 56;
    public static final int MSGHDR__MSG_IOV = 16;
    public static final int MSGHDR__MSG_IOVLEN = 24;
    public static final int MSGHDR__MSG_CONTROL = 32;
    public static final int MSGHDR__MSG_CONTROLLEN = 40;
    public static final int SIZEOF_CMSGHDR = 16;
    public static final int CMSGHDR__CMSG_LEVEL = 8;
    public static final int CMSGHDR__CMSG_TYPE = 12;

    public static final int POLLIN = 1;
    public static final int POLLOUT = 4;
    public static final int SIZEOF_POLLFD = 8;
    public static final int POLLFD__EVENTS = 4;
    public static final int EPOLL_CLOEXEC = 0x80000;
    public static final int EPOLL_CTL_ADD = 1;
    public static final int EPOLL_CTL_DEL = 2;
    public static final int EPOLL_CTL_MOD = 3;
    public static final int EPOLLIN = 1;
    public static final int EPOLLOUT = 4;

    private Linux() {}
}
