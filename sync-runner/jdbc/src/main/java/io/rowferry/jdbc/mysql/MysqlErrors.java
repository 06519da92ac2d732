package io.rowferry.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.Errors;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Interprets MySQL's errors and warnings by their numbers. Their messages often quote a value. */
final class MysqlErrors {
    private static final Pattern ROW = Pattern.compile(" at row (\\d+)$");
    private static final Pattern COLUMN = Pattern.compile(
            "(?s).*(?:olumn|ield) (?:'([^']*)'|`.*`\\.`([^`]*)`)(?: at row \\d+| cannot be null| doesn't.*)$");
    private static final Pattern KEY = Pattern.compile("(?s).* for key '([^']*)'$");
    private static final Pattern CONSTRAINT = Pattern.compile("(?i)constraint [`']([^`']*)[`']");

    private static final Pattern VALUES = Pattern.compile("(?s)['\"].*|\\b\\d[\\w.]*");
    private static final Pattern DENIED = Pattern.compile("(?s)([A-Z ,]+) command denied .* for (.*)");

    private MysqlErrors() {}

    static Failure explain(SQLException error, String statement) {
        int code = error.getErrorCode();
        String words = String.valueOf(error.getMessage()).replaceFirst("^Data truncation: ", "");
        String state = requireNonNullElse(error.getSQLState(), "");
        if (hasNoNumbersLeft(code)) {
            return noNumbersLeft();
        }
        if (cause(code, words) != null) {
            return refusal(code, words, 0);
        }
        if (code == 1399) {
            return new Failure(
                    Reason.INVALID_SQL,
                    "the statement would commit the run halfway, as DDL, ANALYZE and LOCK do in MySQL. Remove it.");
        }
        Failure known = code == 1044 || code == 1142 || code == 1143
                ? denied(words, statement, error)
                : bySetting(code, words, error);
        if (known != null) {
            return known;
        }
        Reason reason = switch (code) {
            case 1045, 1698, 1130, 1820, 1862, 3118, 4151 -> Reason.LOGIN_FAILED;
            case 1049 -> Reason.DATABASE_MISSING;
            case 1040, 1203, 1226 -> Reason.TOO_MANY_CONNECTIONS;
            case 1227, 1370 -> Reason.PERMISSION_DENIED;
            case 1205, 1213, 1614, 3101 -> Reason.LOCKED;
            case 1412 -> Reason.SOURCE_CHANGED;
            case 3159 -> Reason.TLS_FAILED;
            case 1021, 1317 -> Reason.SERVER_ERROR;
            case 1053, 1927, 4031 -> Reason.CONNECTION_LOST;
            case 1005, 1052, 1111, 1267, 1833, 1832, 3780, 4161 -> Reason.INVALID_SQL;
            default ->
                state.startsWith("08")
                        ? Reason.CONNECTION_LOST
                        : state.matches("(42|21|0A).*") ? Reason.INVALID_SQL : null;
        };
        if (reason == null) {
            // In the server's own messages, a value is either in quotes or a number. A trigger's may hold anything.
            return state.matches("HY000|70100") && code != 1105 && code > 999 && code < 5000
                    ? new Failure(
                            Reason.SERVER_ERROR,
                            "the server failed: " + VALUES.matcher(words).replaceAll("...") + " (error " + code
                                    + "). The log has its whole message.",
                            words,
                            error)
                    : Errors.unquotable("error " + code, error);
        }
        return reason == Reason.CONNECTION_LOST ? Errors.lost(error) : Errors.quoting(reason, words, error);
    }

    /** Where the server names only the database, the privilege follows from the statement. */
    private static Failure denied(String words, String statement, SQLException error) {
        Matcher command = DENIED.matcher(words);
        String grant = statement.contains("CREATE TEMPORARY")
                ? "CREATE TEMPORARY TABLES on the database"
                : command.matches()
                        ? command.group(1) + " on the " + command.group(2)
                        : statement.startsWith("LOCK")
                                ? "LOCK TABLES on the database"
                                : statement.contains("CREATE")
                                        ? "CREATE on the database"
                                        : "SELECT on the database, if its name is right";
        return Errors.lacking(grant, words, error);
    }

    /** Explains an error that one of the server's settings causes, by naming that setting. */
    private static @Nullable Failure bySetting(int code, String words, SQLException error) {
        String remedy = switch (code) {
            case 3100 ->
                "Group Replication refuses a transaction above group_replication_transaction_size_limit, which is 150 MB by default. Raise that, or copy fewer rows in a run.";
            case 1180, 4024 ->
                "A Galera cluster refuses a transaction above wsrep_max_ws_size or wsrep_max_ws_rows. Raise those, or copy fewer rows in a run.";
            case 1197, 1705 -> "Raise the server's max_binlog_cache_size and max_binlog_stmt_cache_size.";
            case 1153, 1301 -> "Raise the server's max_allowed_packet.";
            case 1114 -> "Free some of the server's disk, or raise the limit in its innodb_temp_data_file_path.";
            case 1118 ->
                "InnoDB keeps at most 8 kB of a row in its page, and cannot move values of up to 40 bytes out of it. Copy fewer columns, with columns.exclude.";
            case 1206 -> "Raise the server's innodb_buffer_pool_size.";
            case 1038 -> "Raise the server's sort_buffer_size.";
            case 1665, 1785, 1786, 1787 -> "Set the server's binlog_format to ROW.";
            case 1173, 3098, 3750 -> "This server wants a primary key on every table. Give the target table one.";
            case 1290, 1792, 1836 -> "A source's SQL may only read. A target must be a primary, with read_only off.";
            case 1419 -> "Turn on the server's log_bin_trust_function_creators, or grant the connection's login SUPER.";
            default -> null;
        };
        Reason reason = switch (code) {
            case 1173, 3098, 3750, 1665, 1785, 1786, 1787 -> Reason.TARGET_UNSAFE;
            case 1118 -> Reason.COLUMN_MISMATCH;
            case 1290, 1792, 1836, 1419 -> Reason.PERMISSION_DENIED;
            default -> Reason.SERVER_ERROR;
        };
        return remedy == null
                ? null
                : Errors.quoting(reason, words.replaceAll("'\\S*rowferry_\\S*'", "for staging"), remedy, error);
    }

    private static boolean hasNoNumbersLeft(int code) {
        return code == 167 || code == 1467;
    }

    private static Failure noNumbersLeft() {
        return new Failure(
                Reason.SERVER_ERROR,
                "an AUTO_INCREMENT column has reached the greatest value of its type. " + Errors.NO_NUMBERS_LEFT);
    }

    /**
     * Describes a refused row, or fails if no row is at fault. {@code rowsBefore} is the number of rows that earlier
     * statements of the write have sent.
     */
    static RowsRefused refusal(int code, String words, long rowsBefore) {
        if (hasNoNumbersLeft(code)) {
            throw noNumbersLeft();
        }
        Matcher row = ROW.matcher(words);
        Matcher column = COLUMN.matcher(words);
        return new RowsRefused(
                        code == 1062 || code == 1586 ? Reason.DUPLICATE_KEY : Reason.DIRTY_ROWS,
                        requireNonNullElse(cause(code, words), "the server would change it (warning " + code + ")"),
                        column.matches() ? requireNonNullElse(column.group(1), column.group(2)) : null,
                        row.find() ? rowsBefore + Long.parseLong(row.group(1)) - 1 : -1,
                        words)
                .byForeignKey(code == 1452 || code == 1216);
    }

    private static @Nullable String cause(int code, String words) {
        return switch (code) {
            case 1062, 1586 -> {
                Matcher key = KEY.matcher(words);
                yield Errors.duplicate(key.matches() ? " of the index " + key.group(1) : "");
            }
            case 1048, 1263, 1364 -> "it is NULL, and the column is NOT NULL";
            case 1264, 1690 -> "the value is out of range";
            case 1265, 1406 -> "the value is too long, or has digits that the column would drop";
            case 1292, 1366, 1367, 1416, 1300, 1977, 3140, 3988 ->
                "the column's type or character set cannot hold the value";
            case 1365 -> "it divides by zero";
            case 3141, 4036, 4037, 4038, 4039, 4040 ->
                words.contains("JSON") ? "it is not valid JSON, or is nested too deeply" : null;
            case 1216, 1217, 1451, 1452, 3819, 4025 -> {
                Matcher constraint = CONSTRAINT.matcher(words);
                yield "it breaks " + (constraint.find() ? "the constraint " + constraint.group(1) : "a constraint");
            }
            case 1526 -> "no partition takes it";
            case 1644 -> "a trigger or procedure raised an error";
            default -> null;
        };
    }
}
