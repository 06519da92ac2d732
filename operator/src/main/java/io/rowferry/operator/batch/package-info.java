/** Reconciles a BatchSyncTask: its planning Job, its SyncTasks and its status. */
package io.rowferry.operator.batch;
