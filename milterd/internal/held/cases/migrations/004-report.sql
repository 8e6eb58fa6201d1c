-- Messages are counted by the mail host's own date, written as 2027-01-31. Each
-- is counted under its recipients' domains, which are written as a case's are,
-- and again under the empty text, which stands for all mail.
CREATE TABLE counts (
    domains  TEXT NOT NULL,
    day      TEXT NOT NULL,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    messages BIGINT NOT NULL,
    PRIMARY KEY (domains, kind, day, name)
);
CREATE INDEX counts_by_day ON counts (day);
-- This sums a month of senders without sorting them.
CREATE INDEX counts_by_name ON counts (domains, kind, name, day, messages);
CREATE INDEX counts_with_domains ON counts (domains) WHERE domains LIKE '%><%';

-- Each run of a daemon has a row with the number of the last batch that it wrote.
CREATE TABLE batches (
    writer     TEXT PRIMARY KEY,
    number     BIGINT NOT NULL,
    written_at BIGINT NOT NULL
);

-- passes_at lists the values of min_agreement that would have let the message through.
ALTER TABLE cases ADD COLUMN passes_at TEXT NOT NULL DEFAULT '';

-- These have all that the report reads of a case, so that it need not visit the table.
DROP INDEX cases_with_label;
CREATE INDEX cases_with_label ON cases (id, label, state, passes_at, domains) WHERE label <> '';
CREATE INDEX cases_with_label_by_domains ON cases (domains, id, label, state, passes_at) WHERE label <> '';
CREATE INDEX cases_released ON cases (state, id, held_at, closed_at, label, domains) WHERE state = 'released';

-- This gives a limited login its newest cases, whatever their state.
CREATE INDEX cases_by_domains_and_id ON cases (domains, id);

-- The function addNumbers then extends the search texts, and for SQLite createWords makes their index.
