package io.rowferry.jdbc.postgresql.wal;

import io.rowferry.jdbc.dialect.Session;

/**
 * A place in the log from which the next run can go on, found without decoding the log.
 *
 * @param nextId a transaction id that was given out after {@code position}. So every commit before that position belongs
 *     to a lower id.
 */
record WalMark(long position, int nextId) {
    /** Call it before the snapshot opens, in a session that is in no transaction. */
    static WalMark take(Session session) {
        long position = session.number("SELECT pg_current_wal_insert_lsn() - '0/0'");
        return new WalMark(position, (int) session.number("SELECT txid_current()"));
    }

    /**
     * Whether the snapshot sees every commit before the position. A commit is in the log before it is visible, for long
     * if it waits for a standby. So that is certain only if no older transaction is still open.
     */
    boolean isSeenBy(TransactionSnapshot snapshot) {
        return snapshot.sees(nextId) && snapshot.open().stream().allMatch(id -> id - nextId > 0);
    }
}
