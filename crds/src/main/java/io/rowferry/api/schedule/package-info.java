/** Computes the slots of a schedule, and a cron expression that fires at least that often. It is pure. */
package io.rowferry.api.schedule;
