package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;

/** Tells apart the equal rows of a table without a key. An address holds until its row is changed. */
public interface RowAddresses {
    /** Whether the rows of this table, which is not empty, have addresses. */
    boolean existIn(Session session, TableName table);

    /** Returns the expression that gives a row's address as text. */
    String select();

    /** Returns the condition that the row {@code t} has the address that this expression gives. */
    String match(String address);
}
