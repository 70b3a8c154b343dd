-- A hash of the problem that gave a submission its figures, which unlike a revision is the same in every release.
-- For a mark that is current now it is null, until the server has opened its problem.
ALTER TABLE submissions ADD terms TEXT DEFAULT '';
UPDATE submissions SET terms = NULL WHERE merit IS NOT NULL AND EXISTS (
    SELECT 1 FROM results JOIN problems ON problems.revision = results.revision WHERE submission = submissions.id);
CREATE INDEX submissions_without_terms ON submissions (problem) WHERE terms IS NULL;

-- A merit can be compared only with those of the same terms.
DROP INDEX submissions_by_merit;
CREATE INDEX submissions_by_merit ON submissions (account, problem, terms, merit DESC, id) WHERE merit IS NOT NULL;

-- A token that was made on a page is a hash of its `salt` and of the teacher's cookie, which is not stored.
-- `form` is the key of the form that asked for it, so that one which is sent twice makes one token.
ALTER TABLE tokens ADD salt TEXT;
ALTER TABLE tokens ADD form TEXT;
CREATE UNIQUE INDEX tokens_by_form ON tokens (form, account) WHERE form IS NOT NULL;
