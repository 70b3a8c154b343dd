package judge.driver;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the JUnit tests that standard input names, one class after another. The driver is written in Java 8.
 *
 * <p>An id has the form {@code ENGINE:CLASS#MEMBER}, as in {@code Jupiter:shop.CartTest#WhenEmpty.hasNoItems}.
 */
public final class Driver {
    /** One version of JUnit. It is loaded by name, because it is compiled only for the tests that need it. */
    interface Engine {
        /** Runs the cases of one class, each under the name of its member. */
        void run(Class<?> testClass, Map<String, Case> cases, Report report) throws Exception;
    }

    /** A test method, which JUnit may invoke several times. */
    static final class Case {
        final String id;
        final String token;
        final List<String> details = new ArrayList<>();
        int endedInvocations;
        Throwable failure;
        boolean isFinished;

        Case(String id, String token) {
            this.id = id;
            this.token = token;
        }
    }

    private Driver() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, Map<String, Case>> classes = readCases();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        Report report = new Report(System.getenv("JUDGE_REPORT"));
        for (Map.Entry<String, Map<String, Case>> entry : classes.entrySet()) {
            String[] names = entry.getKey().split(":");
            run(names[0], names[1], entry.getValue(), report);
        }
        // Neither a thread nor a shutdown hook that the tests left behind may keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    private static Map<String, Map<String, Case>> readCases() throws IOException {
        Map<String, Map<String, Case>> classes = new LinkedHashMap<>();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] fields = line.split("\t");
            String[] names = fields[1].split("#");
            classes.putIfAbsent(names[0], new LinkedHashMap<>());
            classes.get(names[0]).put(names[1], new Case(fields[1], fields[0]));
        }
        return classes;
    }

    private static void run(String engineName, String className, Map<String, Case> cases, Report report) {
        try {
            Class<?> testClass = Class.forName(className, false, Driver.class.getClassLoader());
            Object engine = Class.forName("judge.driver." + engineName).getDeclaredConstructor().newInstance();
            ((Engine) engine).run(testClass, cases, report);
        } catch (Throwable failure) {
            for (Case test : cases.values()) {
                report.failed(test, failure, null);
            }
        }
        for (Case test : cases.values()) {
            report.finish(test);
        }
    }
}
