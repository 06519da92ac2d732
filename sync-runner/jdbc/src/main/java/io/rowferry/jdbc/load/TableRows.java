package io.rowferry.jdbc.load;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.DatabaseCatalog;
import io.rowferry.jdbc.dialect.ReadDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.List;

/** The task's rows in its table, which are read on the load's own connection and in its transaction. */
abstract class TableRows implements OldRows {
    /** For a table that has no statistics yet. */
    private static final int PRESUMED_ROW_BYTES = 200;

    private final Session session;
    private final Statements sql;
    private final WritePlan plan;

    TableRows(Session session, Statements sql) {
        this.session = session;
        this.sql = sql;
        plan = sql.plan();
    }

    @Override
    public long estimatedCount() {
        DatabaseCatalog.Size size = session.dialect().catalog().size(session, plan.name());
        return size.rows() > 0 ? size.rows() : size.bytes() / PRESUMED_ROW_BYTES;
    }

    @Override
    public void read(boolean byKey, long limit, RowSink rows) {
        read(plan.columns(), sql.values("", plan.columns()), sql.table(), byKey, limit, rows);
    }

    @Override
    public void lookUp(RowRange keys, RowSink rows) {
        TableName wanted;
        try {
            wanted = session.undoable(() ->
                    sql.temporaries().keyTable("rowferry_sample", List.of(keys).iterator()));
        } catch (RowsRefused dirtyKey) {
            // Its row is reported when it is written.
            return;
        }
        String from = sql.table() + " JOIN " + session.syntax().name(wanted) + " AS rowferry_wanted ON "
                + sql.sameKey(sql.values("", plan.key()), sql.values("", sql.renamed(plan.key())));
        read(plan.columns(), sql.values("", plan.columns()), from, false, 0, rows);
    }

    /** Reads an expression for each of the columns. */
    final void read(List<Column> columns, List<String> values, String from, boolean byKey, long limit, RowSink rows) {
        ReadDialect reading = session.dialect().reading();
        boolean binary = plan.has(WritePlan.Option.BINARY);
        String query = sql.select(columns, values, binary) + " FROM " + from + " WHERE " + sql.current();
        try {
            reading.inKeyOrder(
                    session,
                    byKey ? plan.key() : List.of(),
                    order -> reading.read(
                            session,
                            query + order + (limit == 0 ? "" : " LIMIT " + limit),
                            columns,
                            binary,
                            session.watched(rows)));
        } catch (RuntimeException | Error e) {
            // The server may still be sending rows.
            session.abort();
            throw e;
        }
    }
}
