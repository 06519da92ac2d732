package io.rowferry.jdbc.postgresql;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.Errors;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Interprets PostgreSQL's errors by their SQLSTATE, and says what to do about them. */
final class PostgresErrors {
    private static final Pattern COPY_LINE = Pattern.compile("(?m)^COPY .*?, line (\\d+)(?:, column (.*?): |:|$)");
    private static final Pattern DENIED =
            Pattern.compile("permission denied for (.*?)(table|view|schema|database|sequence|function) \"?(.*?)\"?");

    private PostgresErrors() {}

    static Failure explain(SQLException error, String statement) {
        String state = requireNonNullElse(error.getSQLState(), "XX000");
        ServerErrorMessage server = error instanceof PSQLException e ? e.getServerErrorMessage() : null;
        String words = String.valueOf(server == null ? error.getMessage() : server.getMessage());
        if (state.equals("2200H")) {
            return Errors.quoting(Reason.SERVER_ERROR, words, Errors.NO_NUMBERS_LEFT, error);
        }
        if (server != null && state.matches("2[23]...|P0001|54000")) {
            return refusal(state, server, error);
        }
        if (server != null && String.valueOf(server.getHint()).contains("max_locks_per_transaction")) {
            return new Failure(
                    Reason.SERVER_ERROR,
                    "PostgreSQL has no room for more locks. A run holds ten or more for each table that it creates or changes, until it commits. Nothing was changed. Raise the server's max_locks_per_transaction, or split the batch.",
                    words,
                    error);
        }
        if (words.contains("conflict with recovery")) {
            return Errors.quoting(
                    Reason.SERVER_ERROR,
                    words,
                    "The replica had to apply changes that conflict with the run's snapshot. Raise its max_standby_streaming_delay, turn on its hot_standby_feedback, or read the primary.",
                    error);
        }
        if (state.equals("55000") && String.valueOf(error.getMessage()).matches("(?is).*replica identity.*")) {
            return Errors.quoting(Reason.TARGET_UNSAFE, words, PostgresPrivileges.NEEDS_REPLICA_IDENTITY, error);
        }
        if (state.equals("25006")) {
            return Errors.quoting(
                    Reason.PERMISSION_DENIED,
                    words,
                    "A source's SQL may only read. A target must be a primary, with default_transaction_read_only off.",
                    error);
        }
        if (state.equals("42501")) {
            return denied(words, statement, error);
        }
        Reason reason = reason(state, words);
        if (reason == null) {
            return Errors.unquotable("SQLSTATE " + state, error);
        }
        return reason == Reason.CONNECTION_LOST ? Errors.lost(error) : Errors.quoting(reason, words, error);
    }

    /** The server names the object but not the privilege, which follows from what the statement does with that object. */
    private static Failure denied(String words, String statement, SQLException error) {
        Matcher object = DENIED.matcher(words);
        String grant;
        if (object.matches()) {
            grant = switch (object.group(2)) {
                        case "schema" ->
                            statement.startsWith("CREATE") && !statement.startsWith("CREATE TEMP") ? "CREATE" : "USAGE";
                        case "database" -> statement.isEmpty() ? "CONNECT" : "CREATE";
                        case "sequence" -> "USAGE";
                        case "function" -> "EXECUTE";
                        default -> tablePrivilege(statement, object.group(3));
                    }
                    + " on the " + object.group(1) + object.group(2) + " " + object.group(3);
        } else if (words.contains("temporary tables")) {
            grant = "TEMPORARY on the database";
        } else if (words.startsWith("must be owner")) {
            grant = "the role that owns it";
        } else if (words.contains("row-level security")) {
            grant =
                    "BYPASSRLS, or set the connection's properties.row_security to \"on\" to work with only the rows that the policies allow";
        } else {
            return Errors.quoting(Reason.PERMISSION_DENIED, words, error);
        }
        return Errors.lacking(grant, words, error);
    }

    private static String tablePrivilege(String statement, String table) {
        Matcher use = Pattern.compile(
                        "(?i)\\b(INSERT|UPDATE|DELETE|COPY|TRUNCATE|REFERENCES)( INTO| FROM)?( ONLY)? +(\"[^\"]*\"\\.|\\w+\\.)?\"?"
                                + Pattern.quote(table) + "(\"|\\b)")
                .matcher(statement);
        if (use.find()) {
            return use.group(1).toUpperCase(Locale.ROOT).replace("COPY", "INSERT");
        }
        return statement.contains(" FOR UPDATE")
                ? "UPDATE"
                : statement.matches("(?s)CREATE( OR REPLACE)? TRIGGER.*") ? "TRIGGER" : "SELECT";
    }

    private static @Nullable Reason reason(String state, String words) {
        // The driver and PgBouncer report a refused login as a broken connection.
        if (state.startsWith("28") || (state.startsWith("08") && words.matches("(?s).*(authentication|password).*"))) {
            return Reason.LOGIN_FAILED;
        }
        return switch (state) {
            case "3D000" -> Reason.DATABASE_MISSING;
            case "53300" -> Reason.TOO_MANY_CONNECTIONS;
            case "428C9" -> Reason.COLUMN_MISMATCH;
            case "55P03", "40P01", "40001" -> Reason.LOCKED;
            case "57P01", "57P02", "57P03", "57P05", "25P03", "25P04" -> Reason.CONNECTION_LOST;
            case "22023" -> Reason.INVALID_SPEC;
            default ->
                switch (state.substring(0, 2)) {
                    case "08" -> Reason.CONNECTION_LOST;
                    case "42", "0A", "3F", "2B", "2D", "21", "25", "54" -> Reason.INVALID_SQL;
                    case "53", "55", "57", "58", "72" -> Reason.SERVER_ERROR;
                    default -> null;
                };
        };
    }

    private static RowsRefused refusal(String state, ServerErrorMessage server, SQLException error) {
        String constraint =
                server.getConstraint() == null ? "a constraint" : "the constraint " + server.getConstraint();
        String cause = switch (state) {
            case "23505" -> Errors.duplicate(" of " + constraint);
            case "23502" -> "it is NULL, and the column is NOT NULL";
            case "22001" -> "the value is too long";
            case "22003", "22008", "22015" -> "the value is out of range";
            case "22012" -> "it divides by zero";
            case "22021", "22P05" -> "the database's encoding lacks one of its characters";
            case "P0001" -> "a trigger or function raised an error";
            case "54000" -> "the value is too large for the table or one of its indexes";
            case "22P02", "22P03", "22007" -> "the value is not one of its type";
            default ->
                !state.startsWith("23")
                        ? "a function or a conversion refuses the value (SQLSTATE " + state + ")"
                        : String.valueOf(server.getRoutine()).contains("Partition")
                                ? "no partition takes it"
                                : "it breaks " + constraint;
        };
        Matcher line = COPY_LINE.matcher(requireNonNullElse(server.getWhere(), ""));
        boolean named = line.find();
        return new RowsRefused(
                        state.equals("23505") ? Reason.DUPLICATE_KEY : Reason.DIRTY_ROWS,
                        cause,
                        named && line.group(2) != null ? line.group(2) : server.getColumn(),
                        named ? Long.parseLong(line.group(1)) - 1 : -1,
                        String.valueOf(error.getMessage()))
                .byForeignKey(state.equals("23503"));
    }
}
