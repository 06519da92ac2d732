package io.rowferry.jdbc.source;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.increment.CursorStrategy;
import io.rowferry.engine.increment.IncrementalSource;
import io.rowferry.engine.increment.IncrementalStrategy;
import io.rowferry.engine.increment.Past;
import io.rowferry.engine.increment.TriggerStrategy;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.store.Activity;
import io.rowferry.engine.store.Capture;
import io.rowferry.engine.store.ChangeLog;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.ReadSession;
import io.rowferry.engine.store.RunLogWriter;
import io.rowferry.engine.store.RunRecord;
import io.rowferry.engine.store.Split;
import io.rowferry.engine.store.TriggerSource;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import io.rowferry.jdbc.books.Bookkeeping;
import io.rowferry.jdbc.dialect.Catalog;
import io.rowferry.jdbc.dialect.JdbcStore;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A relational database as a source. */
public final class JdbcSource extends JdbcStore implements IncrementalSource, TriggerSource, RunLogWriter {
    private @Nullable JdbcReadSession current;

    public JdbcSource(Pool pool) {
        super(pool);
    }

    @Override
    public List<Listed> tables() {
        return dialect.catalog().tables(pool.main()).stream()
                .filter(table -> !Bookkeeping.isOwn(table.name().name()))
                .toList();
    }

    @Override
    public Table describe(Extract extract) {
        Session session = pool.main();
        Catalog catalog = dialect.catalog();
        Selects selects = new Selects(dialect, extract);
        Table table = extract.table() == null
                ? Table.derived(look("Reading " + extract, () -> catalog.describeQuery(session, selects.select("*"))))
                : catalog.describe(session, extract.table()).orElseThrow(() -> missing(extract));
        List<Column> columns = new ArrayList<>(table.columns());
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw new Failure(
                        Reason.INVALID_SQL,
                        "source.query has two columns named '" + column.name()
                                + "'. Give each a name of its own with AS.");
            }
        }
        if (!extract.expressions().isEmpty()) {
            String query = selects.named(extract.expressions().keySet());
            columns.addAll(look("Reading " + extract, () -> catalog.describeQuery(session, query)));
        }
        List<Column> typed = catalog.inspect(session, selects.named(Column.names(columns)), columns);
        if (table.form() == Table.Form.DERIVED) {
            // A view may call a column NOT NULL that an outer join or a function leaves empty.
            typed = typed.stream()
                    .map(column -> new Column(column.name(), column.type(), true, column.filling(), column.collation()))
                    .toList();
        }
        // A key says nothing of the rows of the tables that inherit from this one.
        return extract.inheritors() == Extract.Inheritors.INCLUDED
                ? new Table(table.form(), typed, List.of(), List.of(), table.links(), table.indexed())
                : table.withColumns(typed);
    }

    private Failure missing(Extract extract) {
        return new Failure(
                Reason.SOURCE_MISSING,
                "The source table " + extract + " does not exist in " + pool.endpoint()
                        + ", or the login may not see it. Check its spelling and case, source.schema and the privileges.");
    }

    @Override
    public String explain(ReadPlan plan) {
        String query = new Selects(dialect, plan.extract()).rows(plan, Split.ALL);
        look("Reading " + plan.extract(), () -> {
            dialect.reading().probe(pool.main(), query);
            return true;
        });
        return "Reads by " + (plan.binary() ? "binary " : "")
                + dialect.reading().protocol() + ", with "
                + Splitting.choose(pool.main(), plan).why() + "."
                + (plan.extract().inheritors() == Extract.Inheritors.EXCLUDED
                        ? " The rows of the tables that inherit from it are left out; source.inherited: true reads them too."
                        : "");
    }

    @Override
    public ReadSession snapshot(List<ReadPlan> plans) {
        current = JdbcReadSession.open(pool, plans);
        return current;
    }

    @Override
    public IncrementalStrategy strategy(Assignment task, Past past) {
        if (task.incremental().triggers() != null) {
            return new TriggerStrategy(this, past);
        }
        return task.spec().readsIncrements() ? new CursorStrategy(this, past) : IncrementalStrategy.readingAll(past);
    }

    /** The store's connection is in one read session at a time. */
    @Override
    public void positions(
            ReadSession session,
            ReadPlan window,
            boolean descending,
            long skip,
            long limit,
            Consumer<String> positions) {
        requireNonNull(current).positions(window, descending, skip, limit, positions);
    }

    @Override
    public void log(String schema, RunRecord record) {
        new Bookkeeping(pool, schema).logAlone(record);
    }

    @Override
    public Activity activity(Extract extract) {
        return dialect.reading().activity(pool.main(), extract.table());
    }

    @Override
    public void checkCursor(TableName table, Column column) {
        dialect.reading().checkCursor(pool.main(), table, column);
    }

    @Override
    public boolean reissues(TableName table, Column column, long id) {
        Session session = pool.main();
        return dialect.reading().nextId(session, table, column).orElse(Long.MAX_VALUE) <= id
                && !session.hasRows(dialect.syntax().name(table) + " WHERE "
                        + dialect.syntax().name(column.name()) + " >= " + id);
    }

    @Override
    public String storageId(TableName table) {
        return dialect.catalog().storageId(pool.main(), table);
    }

    @Override
    public ChangeLog changeLog(Capture capture) {
        return new JdbcChangeLog(pool, dialect.reading().capturing().orElseThrow(), capture);
    }

    @Override
    public void removeTriggers(TriggerFootprint footprint) {
        JdbcChangeLog.remove(pool.main(), footprint);
    }
}
