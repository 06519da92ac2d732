package io.rowferry.engine.connector;

import java.util.Iterator;

/**
 * What commits together with one table's rows.
 *
 * @param entries the entries to put into the state store. They may be too many to hold in memory at once.
 * @param run the run and its report
 * @param logged true if the run also gets a row in the target's run log
 */
public record StateChange(Iterator<StateStore.Entry> entries, RunLogEntry run, boolean logged) {}
