-- Times are milliseconds since 1970, by the database's clock. Words in braces differ between the databases.

CREATE TABLE accounts (
    id {id},
    name TEXT NOT NULL UNIQUE,
    full_name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('student', 'teacher')),
    created BIGINT NOT NULL
);

-- Of a token and of a session's cookie, only the SHA-256 is kept.
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    created BIGINT NOT NULL
);
CREATE INDEX tokens_by_account ON tokens (account);

CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    token TEXT NOT NULL REFERENCES tokens ON DELETE CASCADE,
    expires BIGINT NOT NULL
);
CREATE INDEX sessions_by_token ON sessions (token, expires);

-- What the server serves now.
CREATE TABLE problems (
    id TEXT PRIMARY KEY,
    revision TEXT NOT NULL,
    cpu_us BIGINT NOT NULL,
    memory_bytes BIGINT NOT NULL,
    output_bytes BIGINT NOT NULL
);

-- A problem's files as a zip, in pieces, for workers that do not have them.
CREATE TABLE parcels (
    revision TEXT NOT NULL,
    piece BIGINT NOT NULL,
    bytes {bytes} NOT NULL,
    PRIMARY KEY (revision, piece)
);

-- `verdict` is that of the latest result. The figures are those of the latest that was not JE, and of two
-- submissions the one with the higher `merit` counts.
CREATE TABLE submissions (
    id {id},
    account BIGINT NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    created BIGINT NOT NULL,
    idempotency_key TEXT,
    digest TEXT NOT NULL,
    verdict TEXT,
    score DOUBLE PRECISION,
    max_score DOUBLE PRECISION,
    full_score DOUBLE PRECISION,
    merit DOUBLE PRECISION
);
CREATE INDEX submissions_by_account ON submissions (account, id);
CREATE INDEX submissions_by_problem ON submissions (problem, id);
CREATE UNIQUE INDEX submissions_by_key ON submissions (account, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX submissions_by_merit ON submissions (account, problem, merit DESC, id) WHERE merit IS NOT NULL;
CREATE INDEX submissions_unmarked ON submissions (account, problem) WHERE merit IS NULL;

-- These two hold JSON, compressed with zlib.
CREATE TABLE sources (
    submission BIGINT PRIMARY KEY REFERENCES submissions,
    hand_in {bytes} NOT NULL
);

CREATE TABLE results (
    submission BIGINT PRIMARY KEY REFERENCES submissions,
    revision TEXT NOT NULL,
    worker TEXT NOT NULL,
    judged BIGINT NOT NULL,
    for_student {bytes} NOT NULL,
    for_teacher {bytes} NOT NULL
);

-- A submission is here until its result is stored. A lane is an account, or 0 for rejudging.
CREATE TABLE queue (
    submission BIGINT PRIMARY KEY REFERENCES submissions,
    problem TEXT NOT NULL,
    lane BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    lease TEXT NOT NULL DEFAULT '',
    worker TEXT NOT NULL DEFAULT '',
    expires BIGINT NOT NULL DEFAULT 0,
    -- The claims that were not given back, and those that were given back because the judge failed.
    attempts BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    -- Until then it is left to others than the last worker.
    avoided BIGINT NOT NULL DEFAULT 0,
    progress TEXT NOT NULL DEFAULT ''
);
CREATE INDEX queue_by_turn ON queue (turn, submission);
CREATE INDEX queue_by_lane ON queue (lane, turn);

CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    jobs BIGINT NOT NULL,
    revisions TEXT NOT NULL,
    seen BIGINT NOT NULL
);
