/** Finds the rows that the target refuses, and counts all dirty rows against the task's limits. */
package io.rowferry.engine.reject;
