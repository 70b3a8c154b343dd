package judge.driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Words a failure for the student: its message, and the frames of the tests and of the student's own classes. */
final class Failures {
    private static final int MESSAGE_LENGTH = 300;
    private static final int TEXT_LENGTH = 4000;
    private static final int MOST_FRAMES = 12;
    private static final int MOST_CAUSES = 4;

    private Failures() {}

    /** A failure that has only a message. */
    static Throwable plain(String message) {
        Throwable failure = new AssertionError(message);
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    /** Whether the test itself rejected the code, as opposed to the code having thrown an exception. */
    static boolean isAssertion(Throwable failure) {
        String name = failure.getClass().getName();
        return failure instanceof AssertionError
                || name.startsWith("org.opentest4j.")
                || name.endsWith(".AssumptionViolatedException")
                || name.equals("org.junit.runners.model.TestTimedOutException");
    }

    /** Returns a summary of one line, and adds the rest to {@code details}. */
    static String describe(Throwable failure, List<String> details) {
        String text = text(failure);
        String summary = text.replaceAll("\\s*\\R\\s*", " ");
        if (summary.length() > MESSAGE_LENGTH) {
            summary = summary.substring(0, MESSAGE_LENGTH) + "...";
        }
        if (!summary.equals(text)) {
            details.addAll(Arrays.asList(text.split("\\R")));
        }
        details.addAll(frames(failure.getStackTrace()));
        Throwable cause = failure.getCause();
        for (int count = 0; cause != null && count < MOST_CAUSES; count++) {
            details.add("caused by " + text(cause));
            details.addAll(frames(cause.getStackTrace()));
            cause = cause.getCause();
        }
        return summary;
    }

    private static String text(Throwable failure) {
        String message = failure.getMessage() == null ? "" : failure.getMessage().trim();
        if (!isAssertion(failure)) {
            message = failure.getClass().getName() + (message.isEmpty() ? "" : ": " + message);
        }
        return message.isEmpty() ? "an assertion failed" : start(message, TEXT_LENGTH);
    }

    private static String start(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }

    /** The frames of the classes that were compiled here, each once and with its line of source. */
    static List<String> frames(StackTraceElement[] stack) {
        List<StackTraceElement> shown = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            String path = frame.getClassName().replace('.', '/');
            boolean isNew = shown.size() < MOST_FRAMES && !shown.contains(frame);
            if (isNew && new File(".judge/classes", path + ".class").isFile()) {
                shown.add(frame);
                String place = frame.getFileName() + ":" + frame.getLineNumber();
                lines.add("at " + frame.getClassName() + "." + frame.getMethodName() + "(" + place + ")");
                addSource(path.substring(0, path.lastIndexOf('/') + 1) + frame.getFileName(), frame, lines);
            }
        }
        return lines;
    }

    private static void addSource(String path, StackTraceElement frame, List<String> lines) {
        try {
            String line = Files.readAllLines(Paths.get(".judge/sources", path)).get(frame.getLineNumber() - 1).trim();
            lines.add("    " + start(line, MESSAGE_LENGTH));
        } catch (IOException | RuntimeException unreadable) {
            // The frame is of use without its source.
        }
    }
}
