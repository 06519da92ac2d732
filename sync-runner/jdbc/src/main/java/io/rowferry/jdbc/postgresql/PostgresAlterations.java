package io.rowferry.jdbc.postgresql;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.TableChange;
import io.rowferry.jdbc.dialect.AlterDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.Optional;

/** PostgreSQL's ALTER TABLE. */
final class PostgresAlterations implements AlterDialect {
    private static final Syntax SYNTAX = PostgresDialect.SYNTAX;

    @Override
    public Optional<String> sql(Session session, TableName table, TableChange change) {
        return clause(session, table, change).map(clause -> "ALTER TABLE " + SYNTAX.name(table) + " " + clause);
    }

    private static Optional<String> clause(Session session, TableName table, TableChange change) {
        if (change instanceof TableChange.AllowNull allow) {
            return Optional.of("ALTER COLUMN " + SYNTAX.name(allow.column().name()) + " DROP NOT NULL");
        }
        if (change instanceof TableChange.Retype retype) {
            String name = SYNTAX.name(retype.column().name());
            String type = AlterDialect.newType(session, retype);
            return Optional.of("ALTER COLUMN " + name + " TYPE " + type + " USING " + name + "::" + type);
        }
        if (change instanceof TableChange.ReplaceKey key) {
            return session
                    .texts(
                            "SELECT conname FROM pg_constraint WHERE contype = 'p' AND conrelid = "
                                    + PostgresCatalog.OID,
                            table.schema(),
                            table.name())
                    .stream()
                    .findFirst()
                    .map(old -> "DROP CONSTRAINT " + SYNTAX.name(old) + AlterDialect.addKey(SYNTAX, key));
        }
        return Optional.of(AlterDialect.rename(SYNTAX, (TableChange.Rename) change));
    }

    /** Texts are compared, since not every type has an equality. The transaction sets the time zone of the casts. */
    @Override
    public boolean keepsValues(Session session, TableName table, TableChange.Retype change) {
        String name = SYNTAX.name(change.column().name());
        return session.inTransaction(() -> !session.hasRows(SYNTAX.name(table) + " WHERE " + name
                + "::text IS DISTINCT FROM " + name + "::" + AlterDialect.newType(session, change) + "::"
                + change.column().type().declared() + "::text"));
    }
}
