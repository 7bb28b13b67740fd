package mpi;

/** What a rank sees of a file, as {@code File.setView} set it. */
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /** Makes a description; it changes no file. */
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /** Returns where the view starts, in bytes. */
    public long getDisp() {
        return disp;
    }

    /** Returns the elementary type, which offsets count. */
    public Datatype getEType() {
        return etype;
    }

    /** Returns the type whose copies tile the file. */
    public Datatype getFileType() {
        return filetype;
    }

    /** Returns the name of the data representation. */
    public String getDataRep() {
        return datarep;
    }
}
