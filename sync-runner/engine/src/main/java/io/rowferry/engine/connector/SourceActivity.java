package io.rowferry.engine.connector;

import java.time.Instant;
import java.util.Set;

/**
 * A look at a source.
 *
 * @param clock its own time, taken before the rest
 * @param transactions those that are open, under names that last as long as they do
 * @param prepared whether any has given its name up to wait for a two-phase commit
 * @param complete whether no other can be open
 */
public record SourceActivity(Instant clock, Set<String> transactions, boolean prepared, boolean complete) {}
