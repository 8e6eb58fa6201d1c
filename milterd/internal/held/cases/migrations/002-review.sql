-- The function reindex fills in what this script cannot for older cases.

-- The revision counts a case's changes, so that a decision can name the one
-- that its author saw. claimed_at is set while a host carries a decision out.
ALTER TABLE cases ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE cases ADD COLUMN claimed_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE cases ADD COLUMN header_from TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN why TEXT NOT NULL DEFAULT '';

CREATE INDEX cases_with_label ON cases (id) WHERE label <> '';
CREATE INDEX feature_rows_with_label ON feature_rows (sha256) WHERE label <> '';

-- A case's domains are those of its recipients, as in <a.example><b.example>.
ALTER TABLE cases ADD COLUMN domains TEXT NOT NULL DEFAULT '';
CREATE INDEX cases_by_domains ON cases (domains, state, id);
CREATE INDEX cases_with_domains ON cases (domains) WHERE domains LIKE '%><%';
ALTER TABLE reviewers ADD COLUMN may_view BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE reviewers ADD COLUMN domains TEXT NOT NULL DEFAULT '';

-- The content is the JSON of a Preview.
CREATE TABLE previews (
    case_id BIGINT PRIMARY KEY,
    size    BIGINT NOT NULL,
    content TEXT NOT NULL
);

-- request is the latest recipient's request for release. alerted_at is when the
-- operator was told of the case, or of that request.
ALTER TABLE cases ADD COLUMN request TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN alerted_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX cases_with_request ON cases (id) WHERE request <> '';

-- The one row has the key that signs the links in recipients' notices.
CREATE TABLE link_key (secret TEXT NOT NULL);
