/**
 * Schedules a task's runs. Given the task, its Jobs and the time, it returns the actions to take. It is pure, so a
 * simulation can drive it. The caller stores the new ledger before it acts, and after a crash every action can be
 * worked out again from that ledger.
 */
package io.rowferry.operator.runs;
