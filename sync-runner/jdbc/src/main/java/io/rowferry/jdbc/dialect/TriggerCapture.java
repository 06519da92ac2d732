package io.rowferry.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowferry.engine.connector.CaptureSpec;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.verify.Fingerprint;
import java.util.List;
import java.util.TreeSet;

/**
 * How a database logs a table's changes with triggers. An entry has an id, an operation and the key's columns. I
 * (insert) and U (update) come with the new key. D (delete) and M (moved to another key) come with the old key. A
 * question mark stands for a change whose key could not be logged.
 */
public interface TriggerCapture {
    String ID = "rowferry_id";
    String OPERATION = "rowferry_operation";

    static String keyColumn(int index) {
        return "rowferry_key_" + (index + 1);
    }

    /** The comment on a change table, which says what its triggers were made for. */
    static String purpose(CaptureSpec capture) {
        return "rowferry 1 "
                + Fingerprint.of(
                        capture.table().toString(),
                        new TreeSet<>(capture.operations()).toString(),
                        capture.key().stream()
                                .map(column ->
                                        column.name() + " " + column.type().declared() + " " + column.collation())
                                .collect(joining(", ")));
    }

    /** Whether the change table and all its triggers are there, as this capture needs them. */
    boolean isInstalled(Session session, CaptureSpec capture);

    /** Returns the statements that create the table and the triggers. Each runs in a transaction of its own. */
    List<String> installation(Session session, CaptureSpec capture);

    /** Returns a text that changes whenever rows may have changed without firing a trigger. */
    String signature(Session session, CaptureSpec capture);

    /**
     * Returns true if rows can vanish without a trace in the log or the signature, so that each run must count them.
     */
    default boolean missesDeletes() {
        return false;
    }

    /** Whether values of this table can change with no trace at all. */
    default boolean missesUpdates(Session session, CaptureSpec capture) {
        return false;
    }

    /** The change table's value of a key column, as the table's own type. */
    default String logged(String value, Column column) {
        return value;
    }

    /** Returns the statement that adds a receipt, which shows who purged the log last. */
    default String receipt(String log, long id) {
        return "INSERT INTO " + log + " (" + ID + ", " + OPERATION + ") VALUES (" + id + ", 'R')";
    }

    /** Returns the statement that deletes these entries, without waiting for a lock on any other. */
    default String purge(String log, List<String> ids) {
        return "DELETE FROM " + log + " WHERE " + ID + " IN (" + String.join(", ", ids) + ")";
    }
}
