package io.rowferry.jdbc.load;

import static java.util.stream.Collectors.joining;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import io.rowferry.jdbc.dialect.DatabaseCatalog;
import io.rowferry.jdbc.dialect.ReadDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.Iterator;
import java.util.List;

/** The task's rows in its table, which are read on the load's own connection and in its transaction. */
final class TableRows implements OldRows {
    /** For a table that has no statistics yet. */
    private static final int PRESUMED_ROW_BYTES = 200;

    private final Session session;
    private final Statements sql;
    private final WritePlan plan;
    private final TemporaryStaging staging;

    TableRows(Session session, Statements sql, TemporaryStaging staging) {
        this.session = session;
        this.sql = sql;
        this.staging = staging;
        plan = sql.plan();
    }

    @Override
    public long estimatedCount() {
        DatabaseCatalog.Size size = session.dialect().catalog().size(session, plan.name());
        return size.rows() > 0 ? size.rows() : size.bytes() / PRESUMED_ROW_BYTES;
    }

    @Override
    public void read(boolean byKey, long limit, RowSink rows) {
        ReadDialect reading = session.dialect().reading();
        boolean binary = plan.has(WritePlan.Option.BINARY);
        String items = plan.columns().stream()
                .map(column -> reading.select(session.syntax().name(column.name()), column.type(), binary))
                .collect(joining(", "));
        String query = "SELECT " + items + " FROM " + sql.table() + " WHERE " + sql.current();
        try {
            reading.inKeyOrder(
                    session,
                    byKey ? plan.key() : List.of(),
                    order -> reading.read(
                            session,
                            query + order + (limit == 0 ? "" : " LIMIT " + limit),
                            plan.columns(),
                            binary,
                            session.watched(rows)));
        } catch (RuntimeException | Error e) {
            // The server may still be sending rows.
            session.abort();
            throw e;
        }
    }

    @Override
    public void expectUnchangedRows() {
        staging.forgoDirectUpdate();
    }

    @Override
    public void limitDeletesTo(Iterator<RowRange> keys) {
        staging.limitDeletesTo(keys);
    }
}
