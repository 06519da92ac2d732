package io.rowferry.engine.connector;

import java.time.Instant;
import java.util.Set;

/**
 * The source's time and its open transactions, at one moment.
 *
 * @param clock the source's own time, read before the transactions were listed
 * @param transactions the open transactions, under names that stay the same while they last
 * @param prepared true if some transaction is waiting for a two-phase commit, and so no longer has its name
 * @param complete true if the login can see every open transaction
 */
public record SourceActivity(Instant clock, Set<String> transactions, boolean prepared, boolean complete) {}
