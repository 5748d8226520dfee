BEGIN TRANSACTION;
CREATE TABLE carre_assignments (
	customer_id TEXT NOT NULL, 
	campaign TEXT NOT NULL, 
	arm TEXT NOT NULL, 
	action TEXT NOT NULL, 
	score FLOAT NOT NULL, 
	PRIMARY KEY (customer_id, campaign), 
	FOREIGN KEY(campaign) REFERENCES carre_campaigns (id)
);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-2','c-89ad73ad','control','NONE',0.0);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-4','c-89ad73ad','planned','ANNUAL',2.58513869485181260179e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-5','c-89ad73ad','planned','ANNUAL',4.71060260486342912127e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-6','c-89ad73ad','planned','ANNUAL',1.11561877884295626019e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-7','c-89ad73ad','planned','ANNUAL',4.37822003614460300005e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-8','c-89ad73ad','control','NONE',0.0);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-10','c-89ad73ad','control','NONE',0.0);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-12','c-89ad73ad','planned','VISIT',3.84926933725664284224e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-13','c-89ad73ad','control','NONE',0.0);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-14','c-89ad73ad','planned','ANNUAL',1.8001749285391333899e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-21','c-89ad73ad','control','NONE',0.0);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-23','c-89ad73ad','planned','ANNUAL',3.2620847011358591772e+01);
INSERT INTO "carre_assignments" VALUES('SYNTHETIC-24','c-89ad73ad','control','NONE',0.0);
CREATE TABLE carre_campaigns (
	id TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	ends DATETIME NOT NULL, 
	staff TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "carre_campaigns" VALUES('c-89ad73ad','2027-01-02 12:48:53.188901','2999-01-01 00:00:00.000000','analyst');
CREATE TABLE carre_do_not_contact (
	"key" TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "carre_do_not_contact" VALUES('synthetic3','2027-01-02 12:48:53.196767');
CREATE TABLE carre_outcomes (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	staff TEXT NOT NULL, 
	advisor TEXT NOT NULL, 
	customer_id TEXT NOT NULL, 
	action TEXT NOT NULL, 
	family TEXT NOT NULL, 
	whole_family BOOLEAN NOT NULL, 
	outcome TEXT NOT NULL, 
	undoes INTEGER, 
	PRIMARY KEY (id), 
	UNIQUE ("key"), 
	FOREIGN KEY(undoes) REFERENCES carre_outcomes (id)
);
INSERT INTO "carre_outcomes" VALUES(1,'(''SYNTHETIC-2'', ''CALL'', ''accepted'', False, 0)','2027-01-02 12:48:53.219599','agent-1','kept 76c724562984','SYNTHETIC-2','CALL','care',0,'accepted',NULL);
INSERT INTO "carre_outcomes" VALUES(2,'(''SYNTHETIC-30'', ''CALL'', ''declined'', True, 0)','2027-01-02 12:48:53.232049','agent-2','kept 76c724562984','SYNTHETIC-30','CALL','care',1,'declined',NULL);
INSERT INTO "carre_outcomes" VALUES(3,'undo 2','2027-01-02 12:48:53.237586','agent-2','kept 76c724562984','SYNTHETIC-30','CALL','care',1,'undone',2);
CREATE TABLE carre_schema (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "carre_schema" VALUES(1);
CREATE TABLE carre_tokens (
	hash TEXT NOT NULL, 
	staff TEXT NOT NULL, 
	PRIMARY KEY (hash)
);
INSERT INTO "carre_tokens" VALUES('45bca8ac2280cd0f97496a5a29ff7dc5787072d382c353d132e9945d8f6f4c42','agent-1');
CREATE INDEX ix_carre_outcomes_at ON carre_outcomes (at);
CREATE INDEX ix_carre_outcomes_customer_id ON carre_outcomes (customer_id);
CREATE TRIGGER carre_no_update BEFORE update ON carre_outcomes BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END;
CREATE TRIGGER carre_no_delete BEFORE delete ON carre_outcomes BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END;
COMMIT;
