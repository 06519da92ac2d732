package io.rowferry.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowferry.engine.connector.CaptureSpec;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.verify.Fingerprint;
import java.util.List;
import java.util.TreeSet;

/**
 * How a database logs a table's changes with triggers. An entry has an id, an operation and the key's columns. The
 * operations are I and U with the new key, D and M (moved to another key) with the old one, and ? for a change whose
 * key could not be logged.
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

    /** The statements that create them, each for a transaction of its own. */
    List<String> installation(Session session, CaptureSpec capture);

    /** Changes whenever rows may have changed and no trigger fired. */
    String signature(Session session, CaptureSpec capture);

    /** Whether rows can vanish with no trace in the log or the signature, so that they must be counted. */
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

    /** Adds the entry that says who purged last. */
    default String receipt(String log, long id) {
        return "INSERT INTO " + log + " (" + ID + ", " + OPERATION + ") VALUES (" + id + ", 'R')";
    }

    /** Deletes these entries, and waits for no other. */
    default String purge(String log, List<String> ids) {
        return "DELETE FROM " + log + " WHERE " + ID + " IN (" + String.join(", ", ids) + ")";
    }
}
