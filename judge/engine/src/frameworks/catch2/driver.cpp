// Runs the requested test cases of one file with Catch2, in version 2 or 3, and reports to the judge.

#include "driver.h"

// The judge tells of a crash itself. Old versions cannot compile their handler with today's C library.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#define CATCH_CONFIG_RUNNER
#define CATCH_AMALGAMATED_CUSTOM_MAIN
#define main unused_main
#include "catch2.hpp"
#undef main

#include <memory>
#include <string>
#include <vector>

// The judge adds these to the end of the file of tests. The list ends with an entry that has no id.
struct judge_case {
    const char *id;
    unsigned first_line;
    unsigned last_line;
};
extern const judge_case judge_cases[];
extern const char judge_file[];

namespace {

#if CATCH_VERSION_MAJOR >= 3
using Listener = Catch::EventListenerBase;
#else
using Listener = Catch::TestEventListenerBase;
#endif

const int MOST_FAILURES = 5;

// What has gone wrong in the test that is running.
int failures = 0;
bool has_thrown = false;

// The assertion as the teacher wrote it with its values, or else what has happened.
std::string describe(const Catch::AssertionResult &result)
{
    const std::string message(result.getMessage());
    if (result.getResultType() == Catch::ResultWas::ThrewException) {
        return "unexpected exception: " + message;
    }
    if (!result.hasExpression()) {
        return message.empty() ? "FAIL was reached" : message;
    }
    const std::string assertion = result.getExpressionInMacro();
    if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
        return assertion + " failed: nothing was thrown";
    }
    return assertion + " failed" + (result.hasExpandedExpression() ? ": " + result.getExpandedExpression() : "");
}

class Reporter : public Listener {
public:
    using Listener::Listener;

    void sectionStarting(const Catch::SectionInfo &section) override { sections.push_back(section.name); }

    void sectionEnded(const Catch::SectionStats &) override { sections.pop_back(); }

#if CATCH_VERSION_MAJOR >= 3
    void assertionEnded(const Catch::AssertionStats &assertion) override { note(assertion); }
#else
    bool assertionEnded(const Catch::AssertionStats &assertion) override
    {
        note(assertion);
        return true;
    }
#endif

private:
    // The first is the test case itself.
    std::vector<std::string> sections;

    void note(const Catch::AssertionStats &assertion) const
    {
        const Catch::AssertionResult &result = assertion.assertionResult;
        if (result.isOk() || ++failures > MOST_FAILURES) {
            return;
        }
        const std::string description = describe(result);
        const bool is_exception = result.getResultType() == Catch::ResultWas::ThrewException;
        if (failures == 1) {
            has_thrown = is_exception;
            report_lines("message", on_one_line(description).c_str());
        }
        const Catch::SourceLineInfo place = result.getSourceInfo();
        std::string detail = std::string(place.file) + ":" + std::to_string(place.line) + ": " + description;
        for (size_t depth = 1; depth < sections.size(); depth++) {
            detail += "\n  in the section " + sections[depth];
        }
        for (const Catch::MessageInfo &info : assertion.infoMessages) {
            if (info.type == Catch::ResultWas::Info) {
                detail += "\n  with " + info.message;
            }
        }
        report_lines("detail", detail.substr(0, OUTPUT_BYTES).c_str());
    }

    static std::string on_one_line(const std::string &text)
    {
        std::string line = text.substr(0, OUTPUT_BYTES);
        for (char &character : line) {
            character = character == '\n' ? ' ' : character;
        }
        return line;
    }
};

// A case is all that its lines have registered, which for a template is one test for each type.
void run(Catch::RunContext &context, const judge_case &test_case)
{
    failures = 0;
    has_thrown = false;
    size_t count = 0;
    size_t passed = 0;
    for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        const Catch::SourceLineInfo place = test.getTestCaseInfo().lineInfo;
        const bool is_on_its_lines = place.line >= test_case.first_line && place.line <= test_case.last_line;
        if (is_on_its_lines && strcmp(place.file, judge_file) == 0) {
            const Catch::Counts counts = context.runTest(test).testCases;
            count++;
            passed += counts.passed + counts.failedButOk;
        }
    }
    if (count > 0 && passed == count) {
        end_test("pass");
        return;
    }
    if (failures == 0) {
        report_lines("message", "the test was skipped, or it passed although it is meant to fail");
    }
    end_test(has_thrown ? "error" : "fail");
}

}  // namespace

int main()
{
    Catch::ConfigData settings;
#if CATCH_VERSION_MAJOR >= 3
    // Otherwise version 3 gives its generators other random values in each run.
    settings.rngSeed = 1;
    const Catch::Config config(settings);
    Catch::getCurrentMutableContext().setConfig(&config);
    Catch::RunContext context(&config, Catch::Detail::make_unique<Reporter>(&config));
#else
    const Catch::IConfigPtr config = std::make_shared<Catch::Config>(settings);
    Catch::getCurrentMutableContext().setConfig(config);
    Catch::RunContext context(config, std::unique_ptr<Reporter>(new Reporter(Catch::ReporterConfig(config))));
#endif
    for (const judge_case *test_case = judge_cases; test_case->id != nullptr; test_case++) {
        if (request *const wanted = pending_request(test_case->id)) {
            start_test(wanted);
            run(context, *test_case);
        }
    }
}
