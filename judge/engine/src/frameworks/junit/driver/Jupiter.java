package judge.driver;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import judge.driver.Driver.Case;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a class of JUnit 5 or later. It loads no other engine, and scans no class path. */
final class Jupiter implements Driver.Engine, PostDiscoveryFilter, TestExecutionListener {
    private Map<String, Case> cases;
    private Report report;
    private TestPlan plan;
    /** The one case that runs, if the whole class is invoked several times. */
    private Case only;

    @Override
    public void run(Class<?> testClass, Map<String, Case> cases, Report report) {
        this.cases = cases;
        this.report = report;
        if (!isParameterized(testClass)) {
            execute(testClass);
            return;
        }
        for (Case test : cases.values()) {
            only = test;
            execute(testClass);
            report.finish(test);
        }
    }

    private static boolean isParameterized(Class<?> testClass) {
        for (Annotation annotation : testClass.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().matches("ParameterizedClass|ClassTemplate")) {
                return true;
            }
        }
        for (Class<?> nested : testClass.getDeclaredClasses()) {
            if (isParameterized(nested)) {
                return true;
            }
        }
        return false;
    }

    private void execute(Class<?> testClass) {
        LauncherConfig config = LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(testClass))
                .filters(this)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        LauncherFactory.create(config).execute(request.build(), this);
    }

    @Override
    public FilterResult apply(TestDescriptor node) {
        boolean isMethod = node.getSource().orElse(null) instanceof MethodSource;
        return FilterResult.includedIf(!isMethod || caseOf(node.getUniqueId()) != null);
    }

    /** The case that a method or one of its invocations belongs to, or null. */
    private Case caseOf(UniqueId id) {
        StringBuilder member = new StringBuilder();
        for (UniqueId.Segment segment : id.getSegments()) {
            String value = segment.getValue();
            if (segment.getType().startsWith("nested-class")) {
                member.append(value).append('.');
            } else if (value.endsWith(")")) {
                // Only the id of an overloaded method has the types of its parameters.
                Case overloaded = cases.get(member + withSimpleTypes(value));
                String name = value.substring(value.lastIndexOf('#') + 1, value.indexOf('('));
                Case test = overloaded != null ? overloaded : cases.get(member + name);
                return only == null || test == only ? test : null;
            }
        }
        return null;
    }

    /** Turns {@code add(int, java.lang.String, [I)} into {@code add(int,String,[])}. */
    private static String withSimpleTypes(String signature) {
        int open = signature.indexOf('(');
        String types = signature.substring(open).replaceAll("\\[[^,)]+", "[]").replaceAll("[^(,]*[.$]| ", "");
        return signature.substring(0, open) + types;
    }

    private Case caseOf(TestIdentifier node) {
        return caseOf(UniqueId.parse(node.getUniqueId()));
    }

    /** The cases of a node and of those below it, in the order in which they run. */
    private Set<Case> casesUnder(TestIdentifier node) {
        Set<Case> found = new LinkedHashSet<>();
        if (caseOf(node) != null) {
            found.add(caseOf(node));
        } else {
            for (TestIdentifier child : plan.getChildren(node)) {
                found.addAll(casesUnder(child));
            }
        }
        return found;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
        List<Case> order = new ArrayList<>();
        for (TestIdentifier root : plan.getRoots()) {
            order.addAll(casesUnder(root));
        }
        report.expect(only == null ? order : Collections.singleton(only));
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        executionFinished(node, TestExecutionResult.aborted(Failures.plain("the test was skipped: " + reason)));
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean isInvocation = plan.getParent(node).isPresent() && caseOf(plan.getParent(node).get()) != null;
        for (Case test : only == null ? casesUnder(node) : Collections.singleton(only)) {
            if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                Throwable failure = result.getThrowable().orElse(Failures.plain("the test was aborted"));
                report.failed(test, failure, isInvocation ? node.getDisplayName() : null);
            } else if (node.isTest()) {
                test.endedInvocations++;
            }
            if (!isInvocation && only == null) {
                report.finish(test);
            }
        }
    }
}
