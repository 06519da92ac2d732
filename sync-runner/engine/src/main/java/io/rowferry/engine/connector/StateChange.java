package io.rowferry.engine.connector;

import java.util.Iterator;

/**
 * What commits with one table's rows.
 *
 * @param entries to put in the state; they may be too many to hold in memory at once
 * @param run which run this is
 * @param logged whether the run also gets a row in the target's run log
 */
public record StateChange(Iterator<StateStore.Entry> entries, RunLogEntry run, boolean logged) {}
