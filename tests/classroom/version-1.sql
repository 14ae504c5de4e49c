-- A class as version 1 stored it, in SQL that both databases read. Never edit it: old files will not change.
-- The tokens are "teacher" and "student".
CREATE TABLE class_rooms (
  code VARCHAR(16) NOT NULL,
  teacher_hash VARCHAR(64) NOT NULL,
  expires BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  activity BIGINT NOT NULL,
  joined INTEGER NOT NULL,
  question VARCHAR(200) NOT NULL,
  round INTEGER NOT NULL,
  state VARCHAR(16) NOT NULL,
  scene_revision BIGINT NOT NULL,
  PRIMARY KEY (code)
);
CREATE TABLE class_schema (
  version INTEGER NOT NULL
);
CREATE TABLE class_answers (
  code VARCHAR(16) NOT NULL,
  question VARCHAR(200) NOT NULL,
  round INTEGER NOT NULL,
  participant INTEGER NOT NULL,
  value JSON NOT NULL,
  PRIMARY KEY (code, question, round, participant),
  FOREIGN KEY(code) REFERENCES class_rooms (code) ON DELETE CASCADE
);
CREATE TABLE class_participants (
  code VARCHAR(16) NOT NULL,
  token_hash VARCHAR(64) NOT NULL,
  number INTEGER NOT NULL,
  PRIMARY KEY (code, token_hash),
  FOREIGN KEY(code) REFERENCES class_rooms (code) ON DELETE CASCADE
);
CREATE TABLE class_scenes (
  code VARCHAR(16) NOT NULL,
  scene TEXT NOT NULL,
  PRIMARY KEY (code),
  FOREIGN KEY(code) REFERENCES class_rooms (code) ON DELETE CASCADE
);
INSERT INTO class_schema VALUES (1);
INSERT INTO class_rooms VALUES ('KM7PXC', '1057a9604e04b274da5a4de0c8f4b4868d9b230989f8c8c6a28221143cc5a755', 9999999999, 3, 6, 1, 'by-eye.why', 1, 'open', 2);
INSERT INTO class_participants VALUES ('KM7PXC', '264c8c381bf16c982a4e59b0dd4c6f7808c51a05f64c35db42cc78a2a72875bb', 1);
INSERT INTO class_scenes VALUES ('KM7PXC', '{"version":1}');
INSERT INTO class_answers VALUES ('KM7PXC', 'eye-fit', 1, 1, '[2.5, 0.75]'), ('KM7PXC', 'by-eye.why', 1, 1, '2');
