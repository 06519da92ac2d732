/** Reconciles a SyncTask: its CronJob, its Jobs and its status. No other package writes those. */
package io.rowferry.operator.task;
