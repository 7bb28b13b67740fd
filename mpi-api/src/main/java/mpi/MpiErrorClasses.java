package mpi;

/** The classes of {@link MPIException}. Name them through {@link MPI}, as in {@code MPI.ERR_RANK}. */
public sealed interface MpiErrorClasses permits MPI {
    /** Error class: no error. */
    int SUCCESS = 0;

    /** Error class: invalid buffer. */
    int ERR_BUFFER = 1;

    /** Error class: invalid count. */
    int ERR_COUNT = 2;

    /** Error class: invalid datatype. */
    int ERR_TYPE = 3;

    /** Error class: invalid tag. */
    int ERR_TAG = 4;

    /** Error class: invalid communicator. */
    int ERR_COMM = 5;

    /** Error class: invalid rank. */
    int ERR_RANK = 6;

    /** Error class: invalid request. */
    int ERR_REQUEST = 7;

    /** Error class: invalid root. */
    int ERR_ROOT = 8;

    /** Error class: invalid group. */
    int ERR_GROUP = 9;

    /** Error class: invalid reduction operation. */
    int ERR_OP = 10;

    /** Error class: invalid topology. */
    int ERR_TOPOLOGY = 11;

    /** Error class: invalid dimensions. */
    int ERR_DIMS = 12;

    /** Error class: invalid argument. */
    int ERR_ARG = 13;

    /** Error class: unknown error. */
    int ERR_UNKNOWN = 14;

    /** Error class: message truncated. */
    int ERR_TRUNCATE = 15;

    /** Error class: error of no other class. */
    int ERR_OTHER = 16;

    /** Error class: internal error. */
    int ERR_INTERN = 17;

    /** Error class: the error is in a status. */
    int ERR_IN_STATUS = 18;

    /** Error class: request still pending. */
    int ERR_PENDING = 19;

    /** Error class: permission denied. */
    int ERR_ACCESS = 20;

    /** Error class: invalid access mode. */
    int ERR_AMODE = 21;

    /** Error class: invalid assertion. */
    int ERR_ASSERT = 22;

    /** Error class: invalid file name. */
    int ERR_BAD_FILE = 23;

    /** Error class: invalid base address. */
    int ERR_BASE = 24;

    /** Error class: data conversion failed. */
    int ERR_CONVERSION = 25;

    /** Error class: invalid displacement. */
    int ERR_DISP = 26;

    /** Error class: data representation already defined. */
    int ERR_DUP_DATAREP = 27;

    /** Error class: file exists. */
    int ERR_FILE_EXISTS = 28;

    /** Error class: file in use. */
    int ERR_FILE_IN_USE = 29;

    /** Error class: invalid file. */
    int ERR_FILE = 30;

    /** Error class: invalid info key. */
    int ERR_INFO_KEY = 31;

    /** Error class: no such info key. */
    int ERR_INFO_NOKEY = 32;

    /** Error class: invalid info value. */
    int ERR_INFO_VALUE = 33;

    /** Error class: invalid info object. */
    int ERR_INFO = 34;

    /** Error class: input or output failed. */
    int ERR_IO = 35;

    /** Error class: invalid attribute key. */
    int ERR_KEYVAL = 36;

    /** Error class: invalid lock type. */
    int ERR_LOCKTYPE = 37;

    /** Error class: no such service name. */
    int ERR_NAME = 38;

    /** Error class: out of memory. */
    int ERR_NO_MEM = 39;

    /** Error class: arguments differ between ranks. */
    int ERR_NOT_SAME = 40;

    /** Error class: no space left. */
    int ERR_NO_SPACE = 41;

    /** Error class: no such file. */
    int ERR_NO_SUCH_FILE = 42;

    /** Error class: invalid port. */
    int ERR_PORT = 43;

    /** Error class: quota exceeded. */
    int ERR_QUOTA = 44;

    /** Error class: file is read-only. */
    int ERR_READ_ONLY = 45;

    /** Error class: conflicting window accesses. */
    int ERR_RMA_CONFLICT = 46;

    /** Error class: wrong window synchronization. */
    int ERR_RMA_SYNC = 47;

    /** Error class: invalid service name. */
    int ERR_SERVICE = 48;

    /** Error class: invalid size. */
    int ERR_SIZE = 49;

    /** Error class: processes could not be started. */
    int ERR_SPAWN = 50;

    /** Error class: unsupported data representation. */
    int ERR_UNSUPPORTED_DATAREP = 51;

    /** Error class: unsupported operation. */
    int ERR_UNSUPPORTED_OPERATION = 52;

    /** Error class: invalid window. */
    int ERR_WIN = 53;

    /** Error class: access outside the window. */
    int ERR_RMA_RANGE = 68;

    /** Error class: memory cannot be attached. */
    int ERR_RMA_ATTACH = 69;

    /** Error class: wrong kind of window. */
    int ERR_RMA_FLAVOR = 70;

    /** Error class: memory cannot be shared. */
    int ERR_RMA_SHARED = 71;

    /** Error class: a process that the call needs has aborted. No call reports it, since an abort ends the job. */
    int ERR_PROC_ABORTED = 74;

    /** Error class: invalid session. */
    int ERR_SESSION = 78;

    /** Error class: a value is too large for the type that returns it. */
    int ERR_VALUE_TOO_LARGE = 79;

    /** Error class: invalid error handler. */
    int ERR_ERRHANDLER = 80;

    /** Error class: a process that the call needs has been lost. */
    int ERR_PROC_FAILED = 75;

    /** Error class: a receive from any source is still posted, but a process that could have sent to it has been lost. */
    int ERR_PROC_FAILED_PENDING = 76;

    /** Error class: the communicator has been revoked. */
    int ERR_REVOKED = 77;

    /** Error class: no predefined one is above this. */
    int ERR_LASTCODE = 92;

    /** Error class: out of a system resource. No call reports it. */
    int ERR_SYSRESOURCE = -2;
}
