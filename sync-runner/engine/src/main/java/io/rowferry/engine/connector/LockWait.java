package io.rowferry.engine.connector;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A lock that one of the run's statements is waiting for. It holds no value of a row.
 *
 * @param table null if the server does not say which table the lock is on
 * @param holder the session that holds it, in words; null if the login may not see that
 */
public record LockWait(@Nullable String table, @Nullable String holder) {
    public String describe(String tasksTable, String end) {
        return "a lock on " + requireNonNullElse(table, tasksTable) + " in the " + end + ", held by "
                + requireNonNullElse(holder, "a session that the login may not see");
    }
}
