package io.rowferry.jdbc.sqlite;

import io.rowferry.api.spec.TableName;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import io.rowferry.jdbc.dialect.TriggerSwitch;
import java.util.List;

/** SQLite cannot disable a trigger, but a transaction can drop one and create it again. */
final class SqliteTriggerSwitch implements TriggerSwitch {
    @Override
    public List<String> disable(Session session, TableName table, List<String> names) {
        List<String> restore = session.texts(
                "SELECT sql FROM sqlite_schema WHERE type = 'trigger' AND name IN (" + Syntax.marks(names.size())
                        + ") ORDER BY rowid",
                names.toArray());
        names.forEach(name ->
                session.execute("DROP TRIGGER " + session.syntax().name(new TableName(SqliteDialect.SCHEMA, name))));
        return restore;
    }
}
