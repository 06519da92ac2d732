package io.rowferry.jdbc.load;

import io.rowferry.api.spec.Databases;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.variables.Variables;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.store.Creation;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.RunRecord;
import io.rowferry.engine.store.SinkTransaction;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.store.WritePlan.Option;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import io.rowferry.jdbc.books.Bookkeeping;
import io.rowferry.jdbc.books.JdbcLedger;
import io.rowferry.jdbc.dialect.ForeignKey;
import io.rowferry.jdbc.dialect.JdbcStore;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.TableDdl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A relational database as a target. */
public final class JdbcTarget extends JdbcStore implements TargetStore {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcTarget.class);

    private final Map<String, Bookkeeping> books = new HashMap<>();
    private int writers = 1;

    public JdbcTarget(Pool pool) {
        super(pool);
    }

    @Override
    public TableName assign(TaskSpec task, Variables variables) {
        writers = Databases.writers(task, pool.endpoint().spec());
        return TargetStore.super.assign(task, variables);
    }

    @Override
    public Optional<Table> describe(TableName table) {
        return dialect.catalog().describe(pool.main(), table);
    }

    @Override
    public boolean isEmpty(TableName table, @Nullable String scope) {
        Session session = pool.main();
        String rows = dialect.catalog().ownRows(session, table) + " WHERE " + Statements.scope(dialect.syntax(), scope);
        return scope == null ? !session.hasRows(rows) : look("target.overwriteWhere", () -> !session.hasRows(rows));
    }

    @Override
    public boolean isSameDatabase(SourceStore source) {
        return source instanceof JdbcStore other && sharesDatabaseWith(other);
    }

    @Override
    public Map<String, TableName> parents(TableName table) {
        Map<String, TableName> parents = new LinkedHashMap<>();
        dialect.catalog()
                .foreignKeys(pool.main(), table, ForeignKey.Side.CHILD)
                .forEach(key -> parents.put(key.name(), key.parent()));
        return parents;
    }

    @Override
    public boolean ignoresCase() {
        return dialect.catalog().ignoresCase(pool.main());
    }

    @Override
    public String ddl(Creation creation) {
        return String.join(";\n", new NewTable(pool.main(), creation).statements(true));
    }

    @Override
    public String explain(WritePlan plan) {
        Session session = pool.main();
        boolean empty = plan.has(Option.NEW_TABLE) || isEmpty(plan.name(), plan.scope());
        TargetTriggers triggers = TargetTriggers.of(session, plan, plan.has(Option.NEW_TABLE));
        Route route = Route.of(session, plan, triggers, empty, false, writers);
        return "Writes by " + (plan.has(Option.BINARY) ? "binary " : "")
                + dialect.writing().protocol(session) + ", " + route.why() + "." + triggers.explain();
    }

    @Override
    public void checkPrivileges(WritePlan plan) {
        List<String> statements = new ArrayList<>(List.of(plan.has(Option.NEW_TABLE) ? "CREATE" : "INSERT"));
        if (!plan.has(Option.NEW_TABLE)
                && plan.mode() != Target.Mode.APPEND
                && !plan.key().isEmpty()) {
            statements.add("UPDATE");
        }
        if (!plan.has(Option.NEW_TABLE) && (plan.mode() == Target.Mode.OVERWRITE || plan.takesKeys())) {
            statements.add("DELETE");
        }
        dialect.catalog().requireAllowed(pool.main(), plan.name(), statements);
        books(plan.name().schema()).checkPrivileges();
    }

    @Override
    public Ledger ledger(String schema) {
        return new JdbcLedger(pool, books(schema));
    }

    @Override
    public void create(Creation creation) {
        new NewTable(pool.main(), creation).createAlone();
    }

    @Override
    public void addColumns(TableName table, List<Column> columns) {
        Session session = pool.main();
        for (Column column : columns) {
            try {
                dialect.transactions().alter(session, TableDdl.addColumn(session, table, column));
            } catch (Failure failure) {
                // Another task that shares the table may have been first.
                if (!Column.names(dialect.catalog().columns(pool.main(), table)).contains(column.name())) {
                    throw failure.during("Adding the column '" + column.name() + "' to " + table);
                }
            }
        }
    }

    @Override
    public boolean widen(TableName table, Column column, Column source) {
        Session session = pool.main();
        Optional<String> statement = dialect.definitions().retype(session, table, column, source);
        try {
            statement.ifPresent(sql -> dialect.transactions().alter(session, sql));
            return statement.isPresent();
        } catch (Failure failure) {
            if (failure.reason().curable() && failure.reason() != Reason.SERVER_ERROR) {
                throw failure.during("Widening the column '" + column.name() + "' of " + table);
            }
            LOG.warn(
                    "'{}' of {} stays as it is, and values that do not fit are dirty. {}",
                    column.name(),
                    table,
                    failure.getMessage());
            return false;
        }
    }

    @Override
    public SinkTransaction begin() {
        return new JdbcTransaction(pool, this::books, writers);
    }

    @Override
    public void log(String schema, RunRecord record) {
        books(schema).logAlone(record);
    }

    private Bookkeeping books(String schema) {
        return books.computeIfAbsent(schema, name -> new Bookkeeping(pool, name));
    }
}
