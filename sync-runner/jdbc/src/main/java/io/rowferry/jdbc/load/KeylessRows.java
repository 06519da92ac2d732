package io.rowferry.jdbc.load;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.RowAddresses;
import io.rowferry.jdbc.dialect.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The old rows that an Overwrite without a key replaces. No foreign key refers to them, so they can be deleted before the
 * first new row is written.
 */
final class KeylessRows extends TableRows {
    private static final Column ADDRESS = Column.of("rowferry_address", ColumnType.ANY_TEXT, false);

    private final Session session;
    private final Statements sql;
    private boolean settled;
    private long deleted;

    KeylessRows(Session session, Statements sql) {
        super(session, sql);
        this.session = session;
        this.sql = sql;
    }

    private RowAddresses addresses() {
        return session.dialect().publishing().rowAddresses().orElseThrow();
    }

    @Override
    public void read(boolean byKey, long limit, RowSink rows) {
        List<Column> columns = new ArrayList<>(sql.plan().columns());
        List<String> values = new ArrayList<>(sql.values("", columns));
        columns.add(ADDRESS);
        values.add(addresses().select());
        read(columns, values, sql.table(), byKey, limit, rows);
    }

    @Override
    public void expectUnchangedRows() {}

    @Override
    public void limitDeletesTo(Iterator<RowRange> rows) {
        settled = true;
        if (!rows.hasNext()) {
            return;
        }
        PublishDialect dialect = session.dialect().publishing();
        TableName unwanted = sql.temporaries()
                .blank(
                        "rowferry_unread",
                        addresses().select() + " AS " + ADDRESS.name(),
                        List.of(),
                        PublishDialect.Uniqueness.NONE);
        dialect.bulk(session, unwanted, List.of(ADDRESS), false).write(rows);
        deleted = session.execute(dialect.delete(
                sql.table(),
                List.of(),
                session.syntax().name(unwanted),
                List.of(),
                addresses().match("s." + ADDRESS.name())));
    }

    /** Deletes all the rows, unless a comparison has settled which of them stay. */
    void clear() {
        if (!settled) {
            settled = true;
            deleted = session.execute(sql.deleteSql(sql.scope()));
        }
    }

    long deleted() {
        return deleted;
    }
}
