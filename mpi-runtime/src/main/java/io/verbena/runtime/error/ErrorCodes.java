package io.verbena.runtime.error;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The error classes and codes that an application has added, beside the predefined ones. Any thread may call. */
public final class ErrorCodes {
    /** The class of each added code. A class is its own. */
    private final TreeMap<Integer, Integer> classes = new TreeMap<>();

    private final Map<Integer, String> texts = new HashMap<>();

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
        if (!classes.containsKey(code)) {
            throw new MpiError(ErrorClass.ARG, code + " is not a class or code that the application has added");
        }
        texts.put(code, text);
    }

    public synchronized void removeClass(int errorClass) {
        if (!classes.containsKey(errorClass) || classOf(errorClass) != errorClass) {
            throw new MpiError(ErrorClass.ARG, errorClass + " is not a class that the application has added");
        }
        for (int code : classes.keySet()) {
            if (code != errorClass && classOf(code) == errorClass) {
                throw new MpiError(
                        ErrorClass.ARG, "class " + errorClass + " still has the code " + code + "; remove that first");
            }
        }
        remove(errorClass);
    }

    public synchronized void removeCode(int code) {
        if (!classes.containsKey(code) || classOf(code) == code) {
            throw new MpiError(ErrorClass.ARG, code + " is not a code that the application has added to a class");
        }
        remove(code);
    }

    public synchronized void removeText(int code) {
        if (texts.remove(code) == null) {
            throw new MpiError(ErrorClass.ARG, code + " has no string that the application has added");
        }
    }

    /** The highest code in use. */
    public synchronized int last() {
        return classes.isEmpty() ? ErrorClass.LAST_CODE : classes.lastKey();
    }

    public synchronized boolean isKnown(int code) {
        return classes.containsKey(code) || ErrorClass.of(code) != null;
    }

    public synchronized int classOf(int code) {
        Integer added = classes.get(code);
        return added != null ? added : predefined(code).code();
    }

    public synchronized String textOf(int code) {
        if (classes.containsKey(code)) {
            return texts.getOrDefault(code, "");
        }
        ErrorClass errorClass = predefined(code);
        return errorClass.standardName() + ": " + errorClass.meaning();
    }

    private int add(int errorClass) {
        classes.put(last() + 1, errorClass);
        return last();
    }

    private void remove(int code) {
        if (texts.containsKey(code)) {
            throw new MpiError(ErrorClass.ARG, code + " still has a string; remove that first");
        }
        classes.remove(code);
    }

    private static ErrorClass predefined(int code) {
        ErrorClass errorClass = ErrorClass.of(code);
        if (errorClass == null) {
            throw new MpiError(ErrorClass.ARG, code + " is not an error code");
        }
        return errorClass;
    }
}
