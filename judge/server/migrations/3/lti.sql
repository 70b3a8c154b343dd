-- A course platform that a teacher has registered. Its settings are empty until the platform has given them out.
-- Each has a key of its own, so that no registration can get an access token in the name of another.
CREATE TABLE lti_platforms (
    id {id},
    owner BIGINT REFERENCES accounts ON DELETE SET NULL,
    name TEXT NOT NULL,
    issuer TEXT NOT NULL DEFAULT '',
    client_id TEXT NOT NULL DEFAULT '',
    -- It has one id on each line.
    deployments TEXT NOT NULL DEFAULT '',
    login_url TEXT NOT NULL DEFAULT '',
    token_url TEXT NOT NULL DEFAULT '',
    keys_url TEXT NOT NULL DEFAULT '',
    -- This is an RSA key in PKCS #1. It is null until it is first needed.
    private_key {bytes},
    form TEXT UNIQUE
);

-- `is_matched` says that the account was there before, and was found by a login that the platform gave.
-- All sessions that launches start for the person hang on `token`, whose text nobody knows.
CREATE TABLE lti_users (
    platform BIGINT NOT NULL REFERENCES lti_platforms ON DELETE CASCADE,
    subject TEXT NOT NULL,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    is_matched BIGINT NOT NULL,
    token TEXT,
    PRIMARY KEY (platform, subject),
    UNIQUE (account, platform)
);

-- A launch that was verified. It is kept for longer than it could be sent again, so that its nonce is used only once.
-- `ticket` is a hash, `launch` is JSON, and `token` is the hash of the token under which it has let someone in.
CREATE TABLE lti_launches (
    nonce TEXT PRIMARY KEY,
    ticket TEXT NOT NULL UNIQUE,
    platform BIGINT NOT NULL REFERENCES lti_platforms ON DELETE CASCADE,
    launch TEXT NOT NULL,
    token TEXT,
    expires BIGINT NOT NULL
);
CREATE INDEX lti_launches_by_expiry ON lti_launches (expires);

-- A context is a course at the platform. An address is null if the platform does not offer that service.
CREATE TABLE lti_links (
    course BIGINT PRIMARY KEY REFERENCES courses ON DELETE CASCADE,
    platform BIGINT NOT NULL REFERENCES lti_platforms ON DELETE CASCADE,
    deployment TEXT NOT NULL,
    context TEXT NOT NULL,
    title TEXT NOT NULL,
    members_url TEXT,
    line_items_url TEXT,
    roster_due BIGINT NOT NULL DEFAULT 0,
    roster_read BIGINT,
    roster_failures BIGINT NOT NULL DEFAULT 0,
    -- This says what the last reading changed, or why it failed.
    roster_note TEXT NOT NULL DEFAULT '',
    UNIQUE (platform, deployment, context)
);

-- A line item is a column of the platform's gradebook. `is_launched` says that a launch has named it.
CREATE TABLE lti_line_items (
    assignment BIGINT PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
    course BIGINT NOT NULL REFERENCES lti_links ON DELETE CASCADE,
    url TEXT NOT NULL,
    is_launched BIGINT NOT NULL
);

-- The first four values are those that the platform last accepted. The others are about the attempts since then.
CREATE TABLE lti_scores (
    assignment BIGINT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    course BIGINT NOT NULL REFERENCES lti_links ON DELETE CASCADE,
    line_item TEXT,
    points DOUBLE PRECISION,
    maximum DOUBLE PRECISION,
    sent BIGINT,
    failures BIGINT NOT NULL DEFAULT 0,
    due BIGINT NOT NULL DEFAULT 0,
    cause TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (assignment, account)
);
