-- A run is a program with one input. It waits in the queue until it has a result, and is then kept for a day.
CREATE TABLE runs (
    id {id},
    -- Callers know it by this UUID.
    name TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL REFERENCES tokens ON DELETE CASCADE,
    -- It came through this API: own, judge0 or jobe.
    api TEXT NOT NULL,
    created BIGINT NOT NULL,
    -- It counts this much against its token's room.
    bytes BIGINT NOT NULL,
    -- It is built as a submission to the problem with this key, unless that is empty.
    problem TEXT NOT NULL,
    -- These mean what they mean in `queue`.
    lane BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    lease TEXT NOT NULL DEFAULT '',
    worker TEXT NOT NULL DEFAULT '',
    expires BIGINT NOT NULL DEFAULT 0,
    attempts BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    avoided BIGINT NOT NULL DEFAULT 0,
    -- The result is sent to this address. The time of the next try is null if none is to come.
    callback TEXT,
    callback_due BIGINT,
    callback_tries BIGINT NOT NULL DEFAULT 0,
    finished BIGINT,
    -- It is JSON.
    result {bytes}
);
CREATE INDEX runs_by_token ON runs (token, id, bytes);
CREATE INDEX runs_by_age ON runs (created);
CREATE INDEX runs_by_turn ON runs (turn, id) WHERE finished IS NULL;
CREATE INDEX runs_by_lane ON runs (lane, turn, bytes) WHERE finished IS NULL;
CREATE INDEX runs_with_callbacks ON runs (callback_due) WHERE callback_due IS NOT NULL;

-- Both hold JSON. The worker reads `request`, and `details` has whatever else its API must show again.
CREATE TABLE run_requests (
    run BIGINT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    details {bytes} NOT NULL,
    request {bytes} NOT NULL
);

-- A file that was uploaded once, for several runs to name.
CREATE TABLE run_files (
    id {id},
    token TEXT NOT NULL REFERENCES tokens ON DELETE CASCADE,
    name TEXT NOT NULL,
    created BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    contents {bytes} NOT NULL,
    UNIQUE (token, name)
);
CREATE INDEX run_files_by_age ON run_files (created);

ALTER TABLE assignments ADD refuses_own_input BIGINT NOT NULL DEFAULT 0;
