package io.rowferry.api.spec;

/** The descriptions of the fields that a task, a batch and a mapping share. */
final class TaskFields {
    static final String DESCRIPTION = "A note for people: what the data is for.";
    static final String SOURCE = "What to read.";
    static final String TARGET = "Where to write, and what becomes of the rows that are there.";
    static final String COLUMNS = "Which columns are copied, and where each goes. Default: all, by name.";
    static final String INCREMENTAL = "How a run finds what has changed. Left out: every run reads everything.";
    static final String CHANNEL = "The concurrency and rate of a run, and the dirty rows that it tolerates.";
    static final String CHECK =
            "How what arrived is compared with what was read, before the commit: Count (default) or Checksum.";
    static final String RUN_LOG = "Where each run adds a row to rowferry_runs: Target (default), Source or None.";
    static final String TIMEOUT = "How long an attempt may take, without its time in the queue. Default 24h.";
    static final String VARIABLES = "Values for ${name} in target names, filters and queries.";
    static final String SCHEDULE =
            "When to run. Left out: once when created, on request, and after an edit of what it copies, unless it is an Append that has run.";
    static final String AFTER =
            "The tasks and batches of this namespace that go first. A slot waits until each has delivered its latest slot at or before that one, and a request waits for their open runs.";
    static final String RETRY =
            "How a failure that a retry may cure is tried again. A wrong spec or bad data never is.";
    static final String RESOURCE_GROUP =
            "The SyncResourceGroup in which runs execute. Default: the one named `default`, if there is one.";
    static final String SUSPEND =
            "While true, no run starts, and slots are skipped unless the task is Ordered. A run that has started goes on.";

    private TaskFields() {}
}
