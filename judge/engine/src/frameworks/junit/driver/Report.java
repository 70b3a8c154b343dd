package judge.driver;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import judge.driver.Driver.Case;

/** Writes the report that the judge reads. One case at a time is started, and is charged with all that happens. */
final class Report {
    private final OutputStream file;
    private final Output output;
    private final Set<Thread> ownThreads = Thread.getAllStackTraces().keySet();
    private final Deque<Case> queue = new ArrayDeque<>();
    private volatile Case started;
    private long startedAt;

    Report(String path) throws IOException {
        file = new FileOutputStream(path, true);
        output = new Output(file);
        PrintStream stream = new PrintStream(output, true, "UTF-8");
        System.setOut(stream);
        System.setErr(stream);
        Runtime.getRuntime().addShutdownHook(new Thread(this::reportExit));
    }

    /**
     * Takes the order in which JUnit will run these cases. JUnit sets a test up before it announces it, so each case is
     * started as soon as the one before it has finished.
     */
    void expect(Collection<Case> cases) {
        queue.clear();
        queue.addAll(cases);
        startNext();
    }

    /** Notes the first failure of a case. {@code invocation} names one of several invocations, and may be null. */
    void failed(Case test, Throwable failure, String invocation) {
        if (test.failure == null) {
            test.failure = failure;
            if (invocation != null) {
                test.details.add("in the invocation " + invocation);
            }
        }
    }

    void finish(Case test) {
        if (test.isFinished) {
            return;
        }
        test.isFinished = true;
        start(test);
        if (test.failure == null && test.endedInvocations == 0) {
            test.failure = Failures.plain("JUnit skipped this test, or did not find it");
        }
        end(test);
        // A test that JUnit's own timeout has given up on still runs. The judge gives the rest to a new process.
        if (test.failure != null && hasBusyThread()) {
            Runtime.getRuntime().halt(0);
        }
        startNext();
    }

    private void startNext() {
        while (!queue.isEmpty() && queue.peek().isFinished) {
            queue.remove();
        }
        if (!queue.isEmpty()) {
            start(queue.peek());
        }
    }

    private void start(Case test) {
        if (started != test) {
            started = test;
            startedAt = System.nanoTime();
            write(file, "start", test.id);
            output.open();
        }
    }

    private void end(Case test) {
        started = null;
        output.stop();
        write(file, "time", Double.toString((System.nanoTime() - startedAt) / 1e9));
        if (test.failure == null) {
            write(file, "pass", test.token);
            return;
        }
        write(file, "message", Failures.describe(test.failure, test.details));
        for (String line : test.details) {
            write(file, "detail", line);
        }
        write(file, Failures.isAssertion(test.failure) ? "fail" : "error", null);
    }

    private boolean hasBusyThread() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getState() == Thread.State.RUNNABLE && !ownThreads.contains(thread)) {
                return true;
            }
        }
        return false;
    }

    /** Says where {@code System.exit} was called. The judge gives the verdict, as it knows the exit status. */
    private void reportExit() {
        output.stop();
        for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
            for (StackTraceElement frame : thread.getValue()) {
                if (started != null && frame.toString().contains("java.lang.Runtime.exit(")) {
                    write(file, "detail", "System.exit was called");
                    for (String line : Failures.frames(thread.getValue())) {
                        write(file, "detail", line);
                    }
                }
            }
        }
    }

    private static void write(OutputStream file, String kind, String text) {
        String line = text == null ? kind : kind + "\t" + text.replace('\n', ' ').replace('\r', ' ');
        try {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Passes on the start of what a test prints, line by line, so that it is not lost if the test hangs. */
    private static final class Output extends OutputStream {
        private static final int MOST_BYTES = 4096;

        private final OutputStream file;
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();
        private int room;

        Output(OutputStream file) {
            this.file = file;
        }

        synchronized void open() {
            room = MOST_BYTES;
        }

        synchronized void stop() {
            room = 0;
            if (line.size() > 0) {
                endLine();
            }
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            for (int index = 0; index < length && room > 0; index++) {
                write(bytes[offset + index]);
            }
        }

        @Override
        public synchronized void write(int next) {
            if (room == 0) {
                return;
            }
            if (next == '\n') {
                endLine();
            } else {
                line.write(next);
            }
            if (--room == 0) {
                stop();
                Report.write(file, "output", "[the rest is not shown]");
            }
        }

        private void endLine() {
            Report.write(file, "output", new String(line.toByteArray(), StandardCharsets.UTF_8));
            line.reset();
        }
    }
}
