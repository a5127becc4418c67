CREATE TABLE "experiments" (
	experiment_id INTEGER NOT NULL,
	name VARCHAR(256) NOT NULL,
	artifact_location VARCHAR(256),
	lifecycle_stage VARCHAR(32),
	creation_time BIGINT,
	last_update_time BIGINT,
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL,
	CONSTRAINT experiment_pk PRIMARY KEY (experiment_id),
	CONSTRAINT experiments_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')),
	CONSTRAINT uq_experiments_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "experiments" VALUES(0,'Default','mlruns/0','active',1798559384162,1798559384162,'default');
INSERT INTO "experiments" VALUES(1,'churn','s3://bucket/artifacts','active',1798559384165,1798559384165,'default');
INSERT INTO "experiments" VALUES(2,'scratch','s3://bucket/artifacts','deleted',1798559384295,1798559384327,'default');
CREATE TABLE "latest_metrics" (
	"key" VARCHAR(250) NOT NULL,
	value FLOAT NOT NULL,
	timestamp BIGINT,
	step BIGINT NOT NULL,
	is_nan BOOLEAN NOT NULL,
	run_uuid VARCHAR(32) NOT NULL,
	CONSTRAINT latest_metric_pk PRIMARY KEY ("key", run_uuid),
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid),
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "latest_metrics" VALUES('test_f1',0.8125,2000,0,0,'a8289d28');
INSERT INTO "latest_metrics" VALUES('test_auc',0.0,1798559384214,0,1,'a8289d28');
INSERT INTO "latest_metrics" VALUES('val/loss',0.4,1798559384224,2,0,'a8289d28');
INSERT INTO "latest_metrics" VALUES('test_f1',0.25,1798559384253,0,0,'e840a7e5');
INSERT INTO "latest_metrics" VALUES('test_f1',0.99,1798559384273,0,0,'6e9346cd');
INSERT INTO "latest_metrics" VALUES('test_f1',0.11,1798559384310,0,0,'3055c48e');
CREATE TABLE "metrics" (
	"key" VARCHAR(250) NOT NULL,
	value FLOAT NOT NULL,
	timestamp BIGINT NOT NULL,
	run_uuid VARCHAR(32) NOT NULL,
	step BIGINT DEFAULT '0' NOT NULL,
	is_nan BOOLEAN DEFAULT '0' NOT NULL,
	CONSTRAINT metric_pk PRIMARY KEY ("key", timestamp, step, run_uuid, value, is_nan),
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid),
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "metrics" VALUES('test_f1',0.5,1000,'a8289d28',0,0);
INSERT INTO "metrics" VALUES('test_f1',0.8125,2000,'a8289d28',0,0);
INSERT INTO "metrics" VALUES('test_auc',0.0,1798559384214,'a8289d28',0,1);
INSERT INTO "metrics" VALUES('val/loss',0.9,1798559384219,'a8289d28',0,0);
INSERT INTO "metrics" VALUES('val/loss',0.4,1798559384224,'a8289d28',2,0);
INSERT INTO "metrics" VALUES('val/loss',0.6,1798559384230,'a8289d28',1,0);
INSERT INTO "metrics" VALUES('test_f1',0.25,1798559384253,'e840a7e5',0,0);
INSERT INTO "metrics" VALUES('test_f1',0.99,1798559384273,'6e9346cd',0,0);
INSERT INTO "metrics" VALUES('test_f1',0.11,1798559384310,'3055c48e',0,0);
CREATE TABLE "params" (
	"key" VARCHAR(250) NOT NULL,
	value VARCHAR(8000) NOT NULL,
	run_uuid VARCHAR(32) NOT NULL,
	CONSTRAINT param_pk PRIMARY KEY ("key", run_uuid),
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "params" VALUES('model_type','RandomForest','a8289d28');
INSERT INTO "params" VALUES('max_depth','4','a8289d28');
CREATE TABLE "runs" (
	run_uuid VARCHAR(32) NOT NULL,
	name VARCHAR(250),
	source_type VARCHAR(20),
	source_name VARCHAR(500),
	entry_point_name VARCHAR(50),
	user_id VARCHAR(256),
	status VARCHAR(9),
	start_time BIGINT,
	end_time BIGINT,
	source_version VARCHAR(50),
	lifecycle_stage VARCHAR(20),
	artifact_uri VARCHAR(200),
	experiment_id INTEGER, deleted_time BIGINT,
	CONSTRAINT run_pk PRIMARY KEY (run_uuid),
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')),
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')),
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id),
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('a8289d28','forest','UNKNOWN','','','unknown','FINISHED',1798559384169,1798559384235,'','active','s3://bucket/artifacts/a8289d28/artifacts',1,NULL);
INSERT INTO "runs" VALUES('e840a7e5','crashed','UNKNOWN','','','unknown','FAILED',1798559384244,1798559384259,'','active','s3://bucket/artifacts/e840a7e5/artifacts',1,NULL);
INSERT INTO "runs" VALUES('6e9346cd','discarded','UNKNOWN','','','unknown','FINISHED',1798559384264,1798559384279,'','deleted','s3://bucket/artifacts/6e9346cd/artifacts',1,1798559384290);
INSERT INTO "runs" VALUES('3055c48e','binned','UNKNOWN','','','unknown','FINISHED',1798559384298,1798559384317,'','deleted','s3://bucket/artifacts/3055c48e/artifacts',2,1798559384332);
CREATE TABLE "tags" (
	"key" VARCHAR(250) NOT NULL,
	value VARCHAR(8000),
	run_uuid VARCHAR(32) NOT NULL,
	CONSTRAINT tag_pk PRIMARY KEY ("key", run_uuid),
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "tags" VALUES('mlflow.runName','forest','a8289d28');
INSERT INTO "tags" VALUES('mlflow.runName','crashed','e840a7e5');
INSERT INTO "tags" VALUES('mlflow.runName','discarded','6e9346cd');
INSERT INTO "tags" VALUES('mlflow.runName','binned','3055c48e');
