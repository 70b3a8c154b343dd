package judge.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import judge.driver.Driver.Case;
import junit.framework.TestCase;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs a class of JUnit 4, or one in the style of JUnit 3. It needs no part of JUnit 5. */
final class JUnit4 extends RunListener implements Driver.Engine {
    private Map<String, Case> cases;
    private Report report;
    /** The case of each invocation that has not ended, in the order in which they run. */
    private final List<Case> invocations = new ArrayList<>();

    @Override
    public void run(Class<?> testClass, Map<String, Case> cases, Report report) {
        this.report = report;
        RunWith runWith = testClass.getAnnotation(RunWith.class);
        boolean isSuite = runWith != null && Suite.class.isAssignableFrom(runWith.value());
        if (!isSuite && !TestCase.class.isAssignableFrom(testClass)) {
            execute(testClass, cases);
            return;
        }
        // These runners call the tests' code before they can tell their order, and Parameterized takes turns between
        // the methods. So each method runs alone, in JUnit's default order.
        List<String> methods = new ArrayList<>(cases.keySet());
        methods.sort(Comparator.comparingInt(String::hashCode));
        for (String method : methods) {
            Case test = cases.get(method);
            report.expect(Collections.singleton(test));
            execute(testClass, Collections.singletonMap(method, test));
            report.finish(test);
        }
    }

    private void execute(Class<?> testClass, Map<String, Case> selected) {
        cases = selected;
        Runner runner = Request.aClass(testClass).getRunner();
        try {
            new Selection().apply(runner);
        } catch (NoTestsRemainException none) {
            return;
        }
        invocations.clear();
        addCases(runner.getDescription(), invocations);
        report.expect(invocations);
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        core.run(runner);
    }

    /** An invocation is named after its method, as in {@code adds[2]}. */
    private Case caseOf(Description node) {
        return node.getMethodName() == null ? null : cases.get(node.getMethodName().split("[\\[( ]")[0]);
    }

    private List<Case> addCases(Description node, List<Case> found) {
        if (node.isTest() && caseOf(node) != null) {
            found.add(caseOf(node));
        }
        for (Description child : node.getChildren()) {
            addCases(child, found);
        }
        return found;
    }

    /** A failure outside any test, as in {@code @BeforeClass}, is that of all cases which have not finished. */
    @Override
    public void testFailure(Failure failure) {
        Description node = failure.getDescription();
        Case failed = caseOf(node);
        boolean isInvocation = failed != null && !cases.containsKey(node.getMethodName());
        for (Case test : failed == null ? cases.values() : Collections.singleton(failed)) {
            report.failed(test, failure.getException(), isInvocation ? node.getMethodName() : null);
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testFailure(failure);
    }

    @Override
    public void testIgnored(Description node) {
        testFailure(new Failure(node, Failures.plain("the test was skipped")));
        testFinished(node);
    }

    @Override
    public void testFinished(Description node) {
        Case test = caseOf(node);
        if (invocations.remove(test)) {
            test.endedInvocations++;
            if (!invocations.contains(test)) {
                report.finish(test);
            }
        }
    }

    private final class Selection extends Filter {
        @Override
        public boolean shouldRun(Description node) {
            return !addCases(node, new ArrayList<>()).isEmpty();
        }

        @Override
        public String describe() {
            return "the tests that the judge asked for";
        }
    }
}
