package mpi;

/** The numbers of the standard. Name them through {@link MPI}, as in {@code MPI.ANY_SOURCE}. */
public sealed interface MpiConstants permits MPI {
    /** The version of the standard, before the point. */
    int VERSION = 4;

    /** The version of the standard, after the point. */
    int SUBVERSION = 1;

    /** Thread level: the program has one thread. */
    int THREAD_SINGLE = 0;

    /** Thread level: only the thread that called Init calls MPI. */
    int THREAD_FUNNELED = 1;

    /** Thread level: any thread calls MPI, one at a time. */
    int THREAD_SERIALIZED = 2;

    /** Thread level: threads call MPI at the same time. */
    int THREAD_MULTIPLE = 3;

    /** As a source, matches every rank. */
    int ANY_SOURCE = -1;

    /** As the tag of a receive or probe, matches every tag. */
    int ANY_TAG = -1;

    /** A rank with which communication does nothing, and is over at once. */
    int PROC_NULL = -2;

    /** What the root itself passes as the root in a collective on an intercommunicator. */
    int ROOT = -4;

    /** Stands for no rank, colour, index or count. */
    int UNDEFINED = -32766;

    /** Comparison: the same communicator, or groups with the same members in the same order. */
    int IDENT = 0;

    /** Comparison: different communicators with the same members in the same order. */
    int CONGRUENT = 1;

    /** Comparison: the same members in another order. */
    int SIMILAR = 2;

    /** Comparison: different members. */
    int UNEQUAL = 3;

    /** Topology: a grid. */
    int CART = 1;

    /** Topology: a graph that every member knows whole. */
    int GRAPH = 2;

    /** Topology: a graph of which each member knows its own edges. */
    int DIST_GRAPH = 3;

    /** Bytes of the attached buffer that a buffered send takes beside its data. */
    int BSEND_OVERHEAD = 128;

    /** A number that is never an attribute key. */
    int KEYVAL_INVALID = -1;

    /** Attribute: the largest tag. */
    int TAG_UB = 0;

    /** Attribute: the rank of the host process, which is {@link #PROC_NULL}. */
    int HOST = 1;

    /** Attribute: a rank that can do input and output. It is {@link #ANY_SOURCE}, since all can. */
    int IO = 2;

    /** Attribute: whether all processes' {@link MPI#wtime()} agree. They do not. */
    int WTIME_IS_GLOBAL = 3;

    /** Attribute: which part of mpirun's command line started this process. */
    int APPNUM = 4;

    /** Attribute: the largest error code, with those that the program has added. */
    int LASTUSEDCODE = 5;

    /** Attribute: how many processes could usefully run. */
    int UNIVERSE_SIZE = 6;

    /** Window attribute: where its memory starts. */
    int WIN_BASE = 7;

    /** Window attribute: its size. */
    int WIN_SIZE = 8;

    /** Window attribute: the unit of its displacements. */
    int WIN_DISP_UNIT = 9;

    /** Info keys are shorter than this. */
    int MAX_INFO_KEY = 255;

    /** Info values are shorter than this. */
    int MAX_INFO_VAL = 256;

    /** Names of handles are shorter than this. */
    int MAX_OBJECT_NAME = 64;

    /** Port names are shorter than this. */
    int MAX_PORT_NAME = 1024;

    /** Names of process sets are shorter than this. */
    int MAX_PSET_NAME_LEN = 512;

    /** The tags of communicators that are made from groups are shorter than this. */
    int MAX_STRINGTAG_LEN = 1024;

    /** Split: by the largest kind of hardware that divides the processes. */
    int COMM_TYPE_HW_UNGUIDED = 12;

    /** Split: by the kind of hardware that the hint {@code mpi_hw_resource_type} names. */
    int COMM_TYPE_HW_GUIDED = 13;

    /** Split: like {@link #COMM_TYPE_HW_GUIDED}, or by the process set that the hint {@code mpi_pset_name} names. */
    int COMM_TYPE_RESOURCE_GUIDED = 14;

    /** Names of data representations are shorter than this. */
    int MAX_DATAREP_STRING = 128;

    /** Array order: the last index changes fastest. */
    int ORDER_C = 0;

    /** Array order: the first index changes fastest. */
    int ORDER_FORTRAN = 1;

    /** Distribution: one block to each process. */
    int DISTRIBUTE_BLOCK = 0;

    /** Distribution: blocks dealt to the processes in turn. */
    int DISTRIBUTE_CYCLIC = 1;

    /** Distribution: the dimension is not divided. */
    int DISTRIBUTE_NONE = 2;

    /** Asks for a distribution's default block size. */
    int DISTRIBUTE_DFLT_DARG = -1;

    /** File mode: create the file if it is missing. */
    int MODE_CREATE = 1;

    /** File mode: only read. */
    int MODE_RDONLY = 2;

    /** File mode: only write. */
    int MODE_WRONLY = 4;

    /** File mode: read and write. */
    int MODE_RDWR = 8;

    /** File mode: delete the file when it is closed. */
    int MODE_DELETE_ON_CLOSE = 16;

    /** File mode: nobody else will open the file meanwhile. */
    int MODE_UNIQUE_OPEN = 32;

    /** File mode: fail if the file to be created exists. */
    int MODE_EXCL = 64;

    /** File mode: start with the pointers at the end. */
    int MODE_APPEND = 128;

    /** File mode: use only the shared pointer, and never seek. */
    int MODE_SEQUENTIAL = 256;

    /** As a view's displacement, the position of the shared pointer. */
    int DISPLACEMENT_CURRENT = -54278278;

    /** Seek from the start of the view. */
    int SEEK_SET = 600;

    /** Seek from the pointer. */
    int SEEK_CUR = 602;

    /** Seek from the end of the file. */
    int SEEK_END = 604;

    /** Window assertion: the matching synchronization has been made, or no lock conflicts. */
    int MODE_NOCHECK = 1;

    /** Window assertion: the fence completes no operation. */
    int MODE_NOPRECEDE = 2;

    /** Window assertion: nobody will write to the local window until the next synchronization. */
    int MODE_NOPUT = 4;

    /** Window assertion: this process has not stored to its window since the last synchronization. */
    int MODE_NOSTORE = 8;

    /** Window assertion: no operation follows the fence. */
    int MODE_NOSUCCEED = 16;

    /** A window lock that keeps out every other. */
    int LOCK_EXCLUSIVE = 1;

    /** A window lock that others of its kind may hold too. */
    int LOCK_SHARED = 2;
}
