package io.rowferry.jdbc.load;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.Iterator;
import java.util.List;

/** Creates the temporary tables of one load, under names that no other load of its transaction uses. */
final class TemporaryTables {
    private final Session session;
    private final WritePlan plan;
    private final Statements sql;
    private final String suffix;
    private int count;

    TemporaryTables(Session session, WritePlan plan, Statements sql, int number) {
        this.session = session;
        this.plan = plan;
        this.sql = sql;
        suffix = number == 0 ? "" : "_t" + number;
    }

    /** Creates an empty temporary table with these items of the target's, and none of its constraints. */
    TableName blank(String name, String items, List<Column> key, PublishDialect.Uniqueness uniqueness) {
        return session.dialect()
                .publishing()
                .createTemporary(
                        session,
                        plan.name().schema(),
                        name + suffix,
                        "SELECT " + items + " FROM " + sql.target() + " WHERE 1 = 0",
                        key,
                        uniqueness);
    }

    /** Creates an empty temporary table with the key's {@link Statements#renamed} columns. */
    TableName keyTable(String name) {
        return blank(
                name,
                unconstrained(plan.key(), sql.renamed(plan.key())),
                sql.renamed(plan.key()),
                PublishDialect.Uniqueness.NONE);
    }

    /** Returns items for {@link #blank} that also take the values which the target's own types refuse. */
    String unconstrained(List<Column> columns, List<Column> names) {
        PublishDialect dialect = session.dialect().publishing();
        return Statements.pairs(
                sql.values("", columns).stream().map(dialect::unconstrained).toList(),
                " AS ",
                sql.values("", names),
                ", ");
    }

    /** Creates a {@link #keyTable(String)} with these keys, which have the format of the plan's rows. */
    TableName keyTable(String name, Iterator<RowRange> keys) {
        TableName table = keyTable(name);
        session.dialect()
                .writing()
                .bulk(session, table, sql.renamed(plan.key()), plan.has(Option.BINARY))
                .write(keys);
        session.dialect().writing().prepareJoins(session, table, sql.renamed(plan.key()));
        return table;
    }

    /** Creates a temporary table from a query, and returns its quoted name. */
    String from(String purpose, String query, List<Column> key, PublishDialect.Uniqueness uniqueness) {
        TableName table = session.dialect()
                .publishing()
                .createTemporary(
                        session,
                        plan.name().schema(),
                        "rowferry_" + purpose + "_" + ++count + suffix,
                        query,
                        key,
                        uniqueness);
        if (!key.isEmpty()) {
            session.dialect().writing().prepareJoins(session, table, key);
        }
        return session.syntax().name(table);
    }
}
