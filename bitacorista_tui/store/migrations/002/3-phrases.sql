-- A phrase is found by its first term, which its handle gives.
DROP TRIGGER anchors_follow_handles;
DROP TABLE anchors;
