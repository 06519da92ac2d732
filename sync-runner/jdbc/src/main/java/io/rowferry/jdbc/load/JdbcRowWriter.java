package io.rowferry.jdbc.load;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.PortableDialect;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.WriteDialect;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes one load's rows by the database's bulk path, into staging or straight into the table. */
class JdbcRowWriter implements RowWriter {
    private final Pool pool;
    private final Session session;
    private final Statements sql;
    private final WritePlan plan;
    private final @Nullable PortableDialect portable;
    private final @Nullable Staging staging;
    private final boolean intoEmptyTable;
    private final int streams;
    private final @Nullable OldRows oldRows;
    private WriteDialect.@Nullable Bulk bulk;

    /** A temporary table with the rows' types and no constraint, in which the server turns binary rows into text. */
    private @Nullable TableName decoding;

    JdbcRowWriter(
            Pool pool,
            Session session,
            Statements sql,
            @Nullable Staging staging,
            boolean targetIsEmpty,
            int writers,
            @Nullable OldRows oldRows) {
        this.oldRows = oldRows;
        this.pool = pool;
        this.session = session;
        this.sql = sql;
        this.staging = staging;
        plan = sql.plan();
        portable = pool.dialect().writing().portable().orElse(null);
        intoEmptyTable = staging != null || targetIsEmpty;
        streams = ParallelWrites.count(plan, writers);
    }

    @Override
    public Optional<OldRows> oldRows() {
        return Optional.ofNullable(oldRows);
    }

    @Override
    public boolean keepsOrder() {
        return pool.dialect().writing().storesRowsAsWritten();
    }

    /** Gets the table ready that takes the rows, and returns the way into it. */
    private WriteDialect.Bulk open() {
        if (bulk == null) {
            clearKeylessRows();
            if (staging != null) {
                staging.create();
            }
            bulk = bulk(session);
        }
        return bulk;
    }

    @Override
    public void end() {
        clearKeylessRows();
    }

    private void clearKeylessRows() {
        if (oldRows instanceof KeylessRows rows) {
            rows.clear();
        }
    }

    private WriteDialect.Bulk bulk(Session on) {
        return pool.dialect()
                .writing()
                .bulk(on, staging == null ? plan.name() : staging.rows(), plan.columns(), plan.has(Option.BINARY));
    }

    @Override
    public void write(Iterator<RowRange> rows) {
        WriteDialect.Bulk bulk = open();
        LoadGuards.writeAll(plan, intoEmptyTable, rows, counted -> {
            if (streams > 1) {
                return new ParallelWrites(pool, session, streams, this::writeStream).write(counted);
            }
            return portable == null || staging != null
                    ? bulk.write(counted)
                    : portable.withIdentity(session, plan.name(), plan.columns(), () -> bulk.write(counted));
        });
    }

    /** A further connection needs a transaction for the settings that it brings, unless the database is a portable one. */
    private long writeStream(Session on, Iterator<RowRange> rows) {
        return on.equals(session) || portable != null
                ? bulk(on).write(rows)
                : on.inTransaction(() -> bulk(on).write(rows));
    }

    /** A load has no staging only if the table was empty, and then there is nothing to delete or to keep. */
    @Override
    public void writeKeys(Iterator<RowRange> keys) {
        if (staging != null) {
            staging.create();
            staging.countKeys(pool.dialect()
                    .writing()
                    .bulk(session, staging.keys(), staging.keyColumns(), false)
                    .write(keys));
        }
    }

    @Override
    public void undoable(Runnable write) {
        open();
        if (portable == null) {
            session.undoable(write);
        } else {
            portable.undoable(session, write);
        }
    }

    @Override
    public List<Long> suspects(Iterator<RowRange> rows) {
        return portable == null ? open().suspects(rows) : List.of();
    }

    @Override
    public RowBatch toText(RowBatch rows) {
        if (decoding == null) {
            decoding = sql.temporaries()
                    .blank(
                            "rowferry_decoding",
                            sql.temporaries().unconstrained(plan.columns(), plan.columns()),
                            List.of(),
                            PublishDialect.Uniqueness.NONE);
        }
        String table = session.syntax().name(decoding);
        pool.dialect()
                .writing()
                .bulk(session, decoding, plan.columns(), true)
                .write(List.of(rows.all()).iterator());
        RowBatch text = new RowBatch();
        sql.read(sql.values("", plan.columns()), table, text::add);
        session.execute("TRUNCATE " + table);
        return text;
    }
}
