package io.verbena.runtime.error;

import java.util.ArrayList;
import java.util.List;

/** The error classes and codes that an application has added, beside the predefined ones. Any thread may call. */
public final class ErrorCodes {
    private final List<Integer> classes = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();

    public synchronized int addClass() {
        return add(last() + 1);
    }

    public synchronized int addCode(int errorClass) {
        if (errorClass == ErrorClass.SUCCESS.code() || classOf(errorClass) != errorClass) {
            throw new MpiError(ErrorClass.ARG, errorClass + " is not an error class");
        }
        return add(errorClass);
    }

    public synchronized void setText(int code, String text) {
        if (!isAdded(code)) {
            throw new MpiError(ErrorClass.ARG, code + " is not a class or code that the application has added");
        }
        texts.set(indexOf(code), text);
    }

    /** The highest code in use. */
    public synchronized int last() {
        return ErrorClass.LAST_CODE + classes.size();
    }

    public synchronized boolean isKnown(int code) {
        return isAdded(code) || ErrorClass.of(code) != null;
    }

    public synchronized int classOf(int code) {
        return isAdded(code) ? classes.get(indexOf(code)) : predefined(code).code();
    }

    public synchronized String textOf(int code) {
        if (isAdded(code)) {
            return texts.get(indexOf(code));
        }
        ErrorClass errorClass = predefined(code);
        return errorClass.standardName() + ": " + errorClass.meaning();
    }

    private int add(int errorClass) {
        classes.add(errorClass);
        texts.add("");
        return last();
    }

    private boolean isAdded(int code) {
        return code > ErrorClass.LAST_CODE && code <= last();
    }

    private static int indexOf(int code) {
        return code - ErrorClass.LAST_CODE - 1;
    }

    private static ErrorClass predefined(int code) {
        ErrorClass errorClass = ErrorClass.of(code);
        if (errorClass == null) {
            throw new MpiError(ErrorClass.ARG, code + " is not an error code");
        }
        return errorClass;
    }
}
