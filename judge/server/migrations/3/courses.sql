-- `zone` is a name from the IANA's list, such as Europe/Oslo.
CREATE TABLE courses (
    id {id},
    title TEXT NOT NULL,
    zone TEXT NOT NULL,
    created BIGINT NOT NULL,
    -- The key of the form that made it, so that a form which is sent twice makes one. Other tables have the same.
    form TEXT UNIQUE
);

CREATE TABLE members (
    course BIGINT NOT NULL REFERENCES courses ON DELETE CASCADE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    role TEXT NOT NULL CHECK (role IN ('student', 'assistant', 'teacher')),
    PRIMARY KEY (course, account)
);
CREATE INDEX members_by_account ON members (account, course, role);

-- Those who were taken out of a course that still has their submissions or marks. Their accounts stay out of the reach
-- of other courses' teachers.
CREATE TABLE former_members (
    course BIGINT NOT NULL REFERENCES courses ON DELETE CASCADE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (account, course)
);

-- While this is set, the session sees that course as its students do.
ALTER TABLE sessions ADD previewed BIGINT REFERENCES courses ON DELETE SET NULL;

-- `due` is the start of the last second that is on time. `version` counts the changes to the settings.
-- `changes` grows with those too, and whenever a submission or a decision is added, queued again or removed.
CREATE TABLE assignments (
    id {id},
    course BIGINT NOT NULL REFERENCES courses ON DELETE CASCADE,
    version BIGINT NOT NULL,
    changes BIGINT NOT NULL DEFAULT 0,
    title TEXT NOT NULL,
    instructions TEXT NOT NULL,
    opens BIGINT,
    due BIGINT,
    takes_late BIGINT NOT NULL,
    late_rate TEXT NOT NULL,
    late_cap DOUBLE PRECISION,
    grace_seconds BIGINT NOT NULL,
    attempts BIGINT,
    counted TEXT NOT NULL CHECK (counted IN ('best', 'latest')),
    -- Hidden tests are drawn from the secret only while `has_secret_tests` is set.
    secret TEXT NOT NULL,
    has_secret_tests BIGINT NOT NULL,
    released TEXT NOT NULL CHECK (released IN ('nothing', 'results', 'marks')),
    form TEXT UNIQUE
);
CREATE INDEX assignments_by_course ON assignments (course, id);

-- `name` is what students and their submissions call the problem. `source` is the key of the served problem that the
-- teacher chose. `problem` is the key of the one that judges, which is a copy of that if it has secret tests.
CREATE TABLE assigned_problems (
    assignment BIGINT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    position BIGINT NOT NULL,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    problem TEXT NOT NULL,
    weight DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (assignment, position)
);

-- The problems that exist only in the database: those that a teacher has uploaded, and copies with secret tests.
-- For an upload, `origin` is a hash of its zip. For a copy, it is a hash of the source's terms and the secret.
CREATE TABLE course_problems (
    id TEXT PRIMARY KEY,
    course BIGINT NOT NULL REFERENCES courses ON DELETE CASCADE,
    is_upload BIGINT NOT NULL,
    origin TEXT NOT NULL,
    stored BIGINT NOT NULL,
    -- What `verify` found, as JSON. It is null until that has run.
    verification TEXT
);

CREATE TABLE course_problem_pieces (
    problem TEXT NOT NULL REFERENCES course_problems ON DELETE CASCADE,
    piece BIGINT NOT NULL,
    bytes {bytes} NOT NULL,
    PRIMARY KEY (problem, piece)
);

CREATE TABLE teammates (
    assignment BIGINT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    team BIGINT NOT NULL,
    PRIMARY KEY (assignment, account)
);
CREATE INDEX teammates_by_team ON teammates (assignment, team, account);

-- `visible_verdict` is the verdict on the tests that are not hidden, which a student sees before the release.
ALTER TABLE submissions ADD assignment BIGINT REFERENCES assignments;
ALTER TABLE submissions ADD visible_verdict TEXT;
-- `is_tie` says that it has no mark because it holds several programs, and its student must choose one.
ALTER TABLE submissions ADD is_tie BIGINT NOT NULL DEFAULT 0;
CREATE INDEX submissions_by_assignment
    ON submissions (assignment, problem, account, id, created, score, full_score, is_tie) WHERE assignment IS NOT NULL;
CREATE INDEX submissions_by_terms ON submissions (assignment, problem, terms) WHERE assignment IS NOT NULL;

-- The standings have only the submissions that belong to no assignment.
CREATE INDEX submissions_in_standings ON submissions (problem, id) WHERE assignment IS NULL;
DROP INDEX submissions_by_merit;
CREATE INDEX submissions_by_merit ON submissions (account, problem, terms, merit DESC, id)
    WHERE merit IS NOT NULL AND assignment IS NULL;

-- All that the staff decide about one student in one assignment. A decision is never changed, only withdrawn.
-- An extension has `due`. Points that are added and a mark that is set have `points`. A comment on a line of a
-- source is an addition with `submission`, `file` and `line`. The note that marking is done has `covered`, the ids of
-- the submissions that counted then, with spaces between them.
CREATE TABLE decisions (
    id {id},
    assignment BIGINT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('extension', 'add', 'set', 'marked')),
    points DOUBLE PRECISION NOT NULL,
    due BIGINT,
    reason TEXT NOT NULL,
    submission BIGINT REFERENCES submissions ON DELETE SET NULL,
    file TEXT,
    line BIGINT,
    covered TEXT,
    author BIGINT REFERENCES accounts ON DELETE SET NULL,
    made BIGINT NOT NULL,
    withdrawn_by BIGINT REFERENCES accounts ON DELETE SET NULL,
    withdrawn BIGINT,
    form TEXT UNIQUE
);
CREATE INDEX decisions_by_student ON decisions (assignment, account, id);
CREATE INDEX decisions_by_submission ON decisions (submission) WHERE submission IS NOT NULL;
