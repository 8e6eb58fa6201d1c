-- A rule allows or blocks its target: a file's hash, a From address, a host, a
-- URL or a phone number. It is for the recipients in its domains, which are
-- written as a case's are, or for all if there are none. An expires_at of 0 is never.
CREATE TABLE rules (
    id         BIGINT PRIMARY KEY,
    kind       TEXT NOT NULL,
    target     TEXT NOT NULL,
    reasons    TEXT NOT NULL,
    domains    TEXT NOT NULL,
    made_at    BIGINT NOT NULL,
    made_by    TEXT NOT NULL,
    why        TEXT NOT NULL,
    case_id    BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    hits       BIGINT NOT NULL DEFAULT 0,
    last_hit   BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX rules_by_target ON rules (target);

-- The one row has the last id that was given out, and a stamp that changes with
-- the rules, so that a daemon can see at little cost that they have not.
CREATE TABLE rules_state (last_id BIGINT NOT NULL, stamp TEXT NOT NULL);
INSERT INTO rules_state VALUES (0, '');
