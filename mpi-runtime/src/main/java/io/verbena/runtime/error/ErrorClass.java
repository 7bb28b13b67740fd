package io.verbena.runtime.error;

import org.jspecify.annotations.Nullable;

/** The standard's error classes, with Open MPI's numbers. */
public enum ErrorClass {
    SUCCESS(0, "no error"),
    BUFFER(1, "invalid buffer"),
    COUNT(2, "invalid count"),
    TYPE(3, "invalid datatype"),
    TAG(4, "invalid tag"),
    COMM(5, "invalid communicator"),
    RANK(6, "invalid rank"),
    REQUEST(7, "invalid request"),
    ROOT(8, "invalid root"),
    GROUP(9, "invalid group"),
    OP(10, "invalid reduction operation"),
    TOPOLOGY(11, "invalid topology"),
    DIMS(12, "invalid dimensions"),
    ARG(13, "invalid argument"),
    UNKNOWN(14, "unknown error"),
    TRUNCATE(15, "message truncated"),
    OTHER(16, "error of no other class"),
    INTERN(17, "internal error"),
    IN_STATUS(18, "the error is in a status"),
    PENDING(19, "request still pending"),
    ACCESS(20, "permission denied"),
    AMODE(21, "invalid access mode"),
    ASSERT(22, "invalid assertion"),
    BAD_FILE(23, "invalid file name"),
    BASE(24, "invalid base address"),
    CONVERSION(25, "data conversion failed"),
    DISP(26, "invalid displacement"),
    DUP_DATAREP(27, "data representation already defined"),
    FILE_EXISTS(28, "file exists"),
    FILE_IN_USE(29, "file in use"),
    FILE(30, "invalid file"),
    INFO_KEY(31, "invalid info key"),
    INFO_NOKEY(32, "no such info key"),
    INFO_VALUE(33, "invalid info value"),
    INFO(34, "invalid info object"),
    IO(35, "input or output failed"),
    KEYVAL(36, "invalid attribute key"),
    LOCKTYPE(37, "invalid lock type"),
    NAME(38, "no such service name"),
    NO_MEM(39, "out of memory"),
    NOT_SAME(40, "arguments differ between ranks"),
    NO_SPACE(41, "no space left"),
    NO_SUCH_FILE(42, "no such file"),
    PORT(43, "invalid port"),
    QUOTA(44, "quota exceeded"),
    READ_ONLY(45, "file is read-only"),
    RMA_CONFLICT(46, "conflicting window accesses"),
    RMA_SYNC(47, "wrong window synchronization"),
    SERVICE(48, "invalid service name"),
    SIZE(49, "invalid size"),
    SPAWN(50, "processes could not be started"),
    UNSUPPORTED_DATAREP(51, "unsupported data representation"),
    UNSUPPORTED_OPERATION(52, "unsupported operation"),
    WIN(53, "invalid window"),
    RMA_RANGE(68, "access outside the window"),
    RMA_ATTACH(69, "memory cannot be attached"),
    RMA_FLAVOR(70, "wrong kind of window"),
    RMA_SHARED(71, "memory cannot be shared"),
    PROC_ABORTED(74, "a process has aborted"),
    SESSION(78, "invalid session"),
    VALUE_TOO_LARGE(79, "value too large to return"),
    ERRHANDLER(80, "invalid error handler"),
    PROC_FAILED(75, "a process has failed"),
    PROC_FAILED_PENDING(76, "a process that could have sent to a pending receive has failed"),
    REVOKED(77, "the communicator has been revoked");

    /** No predefined class is above this, and every class that an application adds is. */
    public static final int LAST_CODE = 92;

    private final int code;
    private final String meaning;

    ErrorClass(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    /** The class with this number, if there is one. */
    public static @Nullable ErrorClass of(int code) {
        for (ErrorClass candidate : values()) {
            if (candidate.code == code) {
                return candidate;
            }
        }
        return null;
    }

    public int code() {
        return code;
    }

    /** The name in the standard, such as {@code MPI_ERR_RANK}. */
    public String standardName() {
        return (this == SUCCESS ? "MPI_" : "MPI_ERR_") + name();
    }

    public String meaning() {
        return meaning;
    }
}
