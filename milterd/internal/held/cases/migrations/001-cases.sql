-- Times are seconds since 1970. Lists are joined by line feeds.

CREATE TABLE cases (
    id           BIGINT PRIMARY KEY,
    host         TEXT NOT NULL,
    queue_id     TEXT NOT NULL,
    held_at      BIGINT NOT NULL,
    client       TEXT NOT NULL,
    login        TEXT NOT NULL,
    sender       TEXT NOT NULL,
    queue_sender TEXT NOT NULL,
    recipients   TEXT NOT NULL,
    message_id   TEXT NOT NULL,
    subject      TEXT NOT NULL,
    verdict      TEXT NOT NULL,
    reason       TEXT NOT NULL,
    restored     BOOLEAN NOT NULL,
    state        TEXT NOT NULL DEFAULT 'held',
    decision     TEXT NOT NULL DEFAULT '',
    decided_by   TEXT NOT NULL DEFAULT '',
    label        TEXT NOT NULL DEFAULT '',
    notified     BOOLEAN NOT NULL DEFAULT FALSE,
    closed_at    BIGINT
);
CREATE INDEX cases_by_state ON cases (state, id, verdict, host);
CREATE INDEX cases_by_queue_id ON cases (queue_id);
CREATE INDEX cases_by_host ON cases (host, id);
CREATE INDEX cases_by_closing ON cases (closed_at) WHERE closed_at IS NOT NULL;

-- These two stand apart so that lists and searches read few pages. A report
-- is the JSON of policy.Report, so renaming one of its keys needs a migration.
CREATE TABLE reports (
    case_id BIGINT PRIMARY KEY,
    report  TEXT NOT NULL
);
CREATE TABLE search_texts (
    case_id BIGINT PRIMARY KEY,
    words   TEXT NOT NULL
);

CREATE TABLE events (
    case_id BIGINT NOT NULL,
    at_nano BIGINT NOT NULL,
    actor   TEXT NOT NULL,
    what    TEXT NOT NULL
);
CREATE INDEX events_by_case ON events (case_id);

CREATE TABLE column_sets (
    id    TEXT PRIMARY KEY,
    names TEXT NOT NULL
);

-- A row with a label outlives its case. It holds nothing of the message.
CREATE TABLE feature_rows (
    case_id     BIGINT NOT NULL,
    pdf         INTEGER NOT NULL,
    sha256      TEXT NOT NULL,
    worst       BOOLEAN NOT NULL,
    column_set  TEXT NOT NULL,
    numbers     TEXT NOT NULL,
    label       TEXT NOT NULL DEFAULT '',
    labelled_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (case_id, pdf)
);

CREATE TABLE reviewers (
    name          TEXT PRIMARY KEY,
    password_hash TEXT NOT NULL
);
