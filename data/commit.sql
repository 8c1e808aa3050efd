-- Lets one statement write any number of commits (see `Commit` in commits.py). One statement is
-- atomic, and costs one trip to the database thread, which holds no Python lock while it works.
CREATE TEMP VIEW commits (campaign, guild, at, number, entry, topics, puts, drops, letters, calls) AS
SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL;

CREATE TEMP TRIGGER write_records INSTEAD OF INSERT ON commits
BEGIN
    INSERT INTO campaign (id, guild) SELECT NEW.campaign, NEW.guild WHERE NEW.guild IS NOT NULL;

    DELETE FROM record
    WHERE NEW.drops IS NOT NULL AND campaign = NEW.campaign AND (type, key) IN (
        SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(NEW.drops));

    -- Each record is under its [type, key, due], so that its body need not be parsed again to find them.
    INSERT INTO record (campaign, type, key, due, body)
    SELECT NEW.campaign, json_extract(key, '$[0]'), json_extract(key, '$[1]'), json_extract(key, '$[2]'), value
    FROM json_each(NEW.puts) WHERE true
    ON CONFLICT (campaign, type, key) DO UPDATE SET body = excluded.body, due = excluded.due;

    INSERT INTO journal (campaign, number, body) SELECT NEW.campaign, NEW.number, NEW.entry WHERE NEW.entry IS NOT NULL;

    INSERT INTO topic (campaign, topic, number) SELECT NEW.campaign, value, NEW.number FROM json_each(NEW.topics);

    INSERT INTO outbox (campaign, recipient, key, body, written, due)
    SELECT NEW.campaign, json_extract(value, '$.recipient'), json_extract(value, '$.key'), value, NEW.at, NEW.at
    FROM json_each(NEW.letters) WHERE true
    ON CONFLICT (campaign, recipient, key) DO UPDATE
    SET body = excluded.body, written = excluded.written, due = excluded.due, revision = revision + 1, attempts = 0
    WHERE body != excluded.body;

    INSERT INTO long_call (campaign, key, body, written)
    SELECT NEW.campaign, key, value, NEW.at FROM json_each(NEW.calls) WHERE true
    ON CONFLICT (campaign, key) DO UPDATE SET written = excluded.written;
END;
