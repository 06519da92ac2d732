package io.rowferry.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import io.rowferry.jdbc.dialect.AlterDialect;
import io.rowferry.jdbc.dialect.DdlDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.StructureDialect;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the types of new columns so that they stay within MySQL's limits on the width of a row and of a key. */
final class MysqlDdl implements DdlDialect {
    private static final Syntax SYNTAX = MysqlDialect.SYNTAX;
    private static final Pattern SIZED = Pattern.compile("(?:var)?(char|binary)\\((\\d+)\\)");
    private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+)");
    private static final int ROW_BYTES = 65_000;
    private static final int PAGE_BYTES = 8_090;

    /** InnoDB's limit for a row is half a page, less this many bytes. */
    private static final int PAGE_OVERHEAD = 66;

    /** The most bytes that stay in the page for a value that InnoDB may move out of it. */
    private static final int MOVED_BYTES = 41;

    static final int KEY_BYTES = 3_072;

    /** The column that stands in for a primary key on a server that demands one. The catalog does not show it. */
    static final String SURROGATE_KEY = "rowferry_row_id";
    /** No type of a fixed size takes more bytes than this. */
    private static final int OTHER_BYTES = 32;

    private final StructureDialect structures = new MysqlStructure();
    private @Nullable Boolean demandsKeys;

    @Override
    public List<String> declare(Session session, List<Column> columns, List<String> key) {
        boolean maria = MysqlDialect.isMariaDb(session);
        List<String> types = new ArrayList<>();
        for (Column column : columns) {
            ColumnType type = column.type();
            boolean own = type.engine().equals(MysqlDialect.ENGINE) && type.kind() != Kind.INSTANT;
            // The new table is in utf8mb4. There the source's text may take more bytes than a small text type holds.
            boolean grows = type.kind() == Kind.TEXT
                    && type.has(Trait.LARGE)
                    && !requireNonNullElse(column.collation(), "utf8").startsWith("utf8");
            types.add(
                    own && type.kind() == Kind.ENUM
                            ? MysqlEnums.declare(type)
                            : own && !grows && (maria || !type.has(Trait.CUSTOM))
                                    ? type.declared()
                                    : MysqlTypes.declare(type));
        }
        List<Integer> keyed = key.stream().map(Column.names(columns)::indexOf).toList();
        fitKey(types, keyed);
        fitPage(types, keyed);
        fitRow(types, keyed);
        String exact = " CHARACTER SET utf8mb4 COLLATE " + exactCollation(maria);
        for (int i = 0; i < types.size(); i++) {
            String type = types.get(i);
            // A collation of these smaller character sets has a twin that compares their characters in the same way.
            String collation = requireNonNullElse(columns.get(i).collation(), "")
                    .replaceFirst("^(utf8|utf8mb3|ascii)_", "utf8mb4_");
            if (keyed.contains(i) && type.matches("(var)?char\\(.*")) {
                types.set(i, type + exact);
            } else if (type.matches("(?s)(enum|set)\\(.*")
                    && (!collation.endsWith("_ci") || type.chars().anyMatch(c -> Character.isSurrogate((char) c)))) {
                types.set(i, type + " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin");
            } else if (type.matches("(var)?char\\(.*|.*text")) {
                types.set(
                        i,
                        type + " CHARACTER SET utf8mb4" + (knows(session, collation) ? " COLLATE " + collation : ""));
            }
        }
        return types;
    }

    /** Returns the collation under which two texts are equal only if all their bytes are. */
    static String exactCollation(boolean maria) {
        return maria ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
    }

    private static boolean knows(Session session, String collation) {
        return collation.matches("utf8mb4_\\w+")
                && (collation.matches("utf8mb4_(general_ci|unicode_ci|bin)")
                        || session.number(
                                        "SELECT 1 FROM information_schema.collations WHERE collation_name = ?",
                                        collation)
                                == 1);
    }

    /** If the key is too wide, this narrows its widest columns, so that they share the bytes that the others leave. */
    private static void fitKey(List<String> types, List<Integer> keyed) {
        if (keyed.stream().mapToLong(i -> keyBytes(types.get(i))).sum() <= KEY_BYTES) {
            return;
        }
        List<Integer> wide = keyed.stream()
                .filter(i -> keyBytes(types.get(i)) > KEY_BYTES / keyed.size())
                .toList();
        long share = (KEY_BYTES
                        - keyed.stream()
                                .filter(i -> !wide.contains(i))
                                .mapToLong(i -> keyBytes(types.get(i)))
                                .sum())
                / wide.size();
        wide.forEach(i -> types.set(
                i,
                types.get(i).matches(".*(blob|binary).*") ? "varbinary(" + share + ")" : "varchar(" + share / 4 + ")"));
    }

    static long keyBytes(String type) {
        return type.matches(".*(text|blob)|json") ? Integer.MAX_VALUE : rowBytes(type);
    }

    /**
     * InnoDB can move a value out of the row's page only if its column may hold more than 255 bytes. So the widest of the
     * shorter columns are made that long, until a full row fits.
     */
    private static void fitPage(List<String> types, List<Integer> keyed) {
        long excess = excessInPage(types);
        List<Integer> movable = IntStream.range(0, types.size())
                .boxed()
                .filter(i -> !keyed.contains(i) && pageBytes(types.get(i)) > MOVED_BYTES)
                .sorted(Comparator.comparingLong(i -> -pageBytes(types.get(i))))
                .toList();
        for (int i = 0; i < movable.size() && excess > 0; i++) {
            String type = types.get(movable.get(i));
            excess -= pageBytes(type) - MOVED_BYTES;
            types.set(movable.get(i), type.contains("binary") ? "varbinary(256)" : type.replaceFirst("\\d+", "64"));
        }
    }

    /** Decimals cannot leave the row's page. Nine digits take four bytes. */
    @Override
    public void requireRoom(Session session, List<String> types) {
        long bytes = types.stream()
                .map(DECIMAL::matcher)
                .filter(Matcher::lookingAt)
                .mapToLong(decimal -> (4 * Long.parseLong(decimal.group(1)) + 8) / 9)
                .sum();
        if (bytes > PAGE_BYTES && bytes > session.number("SELECT @@innodb_page_size") / 2 - PAGE_OVERHEAD) {
            throw new Failure(
                    Reason.COLUMN_MISMATCH,
                    "The target's columns of decimals would take " + bytes
                            + " bytes, and InnoDB keeps at most half a page of a row. Leave some out with columns.exclude, or give them the type text in columns.map.");
        }
    }

    private static long excessInPage(List<String> types) {
        return types.stream().mapToLong(MysqlDdl::pageBytes).sum() + types.size() / 8 - PAGE_BYTES;
    }

    private static long excessInRow(List<String> types) {
        return types.stream().mapToLong(MysqlDdl::rowBytes).sum() - ROW_BYTES;
    }

    /** Whether a table may have columns of these types, which must have no character set. */
    static boolean fitsInRow(List<String> types) {
        return excessInPage(types) <= 0 && excessInRow(types) <= 0;
    }

    private static long pageBytes(String type) {
        if (SIZED.matcher(type).matches()) {
            return rowBytes(type) > 255 ? MOVED_BYTES : rowBytes(type) + 1;
        }
        return keyBytes(type) > KEY_BYTES ? MOVED_BYTES : type.startsWith("decimal") ? OTHER_BYTES : Long.BYTES;
    }

    /** The widest columns become TEXT or BLOB, until the row fits within MySQL's own limit. */
    private static void fitRow(List<String> types, List<Integer> keyed) {
        while (excessInRow(types) > 0) {
            int widest = IntStream.range(0, types.size())
                    .boxed()
                    .filter(i -> !keyed.contains(i) && rowBytes(types.get(i)) > OTHER_BYTES)
                    .max(Comparator.comparingLong(i -> rowBytes(types.get(i))))
                    .orElse(-1);
            if (widest < 0) {
                return;
            }
            types.set(widest, types.get(widest).contains("binary") ? "mediumblob" : "mediumtext");
        }
    }

    private static long rowBytes(String type) {
        Matcher sized = SIZED.matcher(type);
        return sized.matches()
                ? Long.parseLong(sized.group(2)) * (sized.group(1).equals("char") ? 4 : 1)
                : OTHER_BYTES;
    }

    /** A server that generates such a key itself would fail on a source that has one too, since it always takes one name. */
    @Override
    public List<String> surrogateKey(Session session) {
        if (demandsKeys == null) {
            demandsKeys = session
                    .query(
                            "SHOW VARIABLES WHERE variable_name IN ('sql_require_primary_key', 'sql_generate_invisible_primary_key', 'innodb_force_primary_key', 'pxc_strict_mode')",
                            row -> row.getString(2))
                    .stream()
                    .anyMatch(value -> value.matches("ON|ENFORCING|MASTER"));
        }
        return demandsKeys
                ? List.of(
                        SYNTAX.name(SURROGATE_KEY)
                                + " bigint unsigned NOT NULL AUTO_INCREMENT /*!80023 INVISIBLE */ /*M!100303 INVISIBLE */ PRIMARY KEY")
                : List.of();
    }

    @Override
    public String tableOptions(List<Column> key) {
        return " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4";
    }

    @Override
    public Optional<StructureDialect> structures() {
        return Optional.of(structures);
    }

    @Override
    public Optional<AlterDialect> alterations() {
        return Optional.of(new MysqlAlterations());
    }

    @Override
    public Optional<String> createSchema(String schema) {
        return Optional.of("CREATE DATABASE IF NOT EXISTS " + SYNTAX.name(schema) + " CHARACTER SET utf8mb4");
    }

    @Override
    public Optional<String> retype(Session session, TableName table, Column column, Column source) {
        String name = SYNTAX.name(column.name());
        String wider = source.type().engine().equals(MysqlDialect.ENGINE)
                ? source.type().declared()
                : MysqlTypes.declare(source.type());
        if (!MysqlTypes.read(wider).covers(column.type())) {
            return Optional.empty();
        }
        return MysqlAlterations.attributes(session, table, column)
                .map(rest -> "ALTER TABLE " + SYNTAX.name(table) + " MODIFY " + name + " " + wider + rest);
    }

    @Override
    public void dropIfEmpty(Session session, TableName table) {
        // No row can refer to an empty table, though other new tables may have foreign keys to it.
        var unused = ifEmpty(
                session,
                table,
                () -> MysqlDialect.withoutForeignKeys(
                        session, () -> session.execute("DROP TABLE " + SYNTAX.name(table))));
    }

    @Override
    public String rename(Session session, TableName table, TableName to) {
        return "ALTER TABLE " + SYNTAX.name(table) + " RENAME TO " + SYNTAX.name(to);
    }

    @Override
    public boolean renameIfEmpty(Session session, TableName table, TableName to) {
        return ifEmpty(session, table, () -> session.execute(rename(session, table, to)));
    }

    /** Does the work if the table is empty, under a lock that keeps it so. */
    private static boolean ifEmpty(Session session, TableName table, Runnable work) {
        String name = SYNTAX.name(table);
        session.dialect().transactions().alter(session, "LOCK TABLES " + name + " WRITE");
        try {
            boolean empty = !session.hasRows(name);
            if (empty) {
                work.run();
            }
            return empty;
        } finally {
            session.rollBack(List.of("UNLOCK TABLES"));
        }
    }

    @Override
    public Optional<String> nameFault(String name, boolean column) {
        if (name.isEmpty() || name.endsWith(" ")) {
            return Optional.of("it is empty or ends in a space");
        }
        if (!name.codePoints().allMatch(Character::isBmpCodePoint)) {
            return Optional.of("it has a character of four bytes, such as an emoji");
        }
        if (column && name.matches("(?i)DB_(ROW_ID|TRX_ID|ROLL_PTR)|FTS_DOC_ID|" + SURROGATE_KEY)) {
            return Optional.of("it is reserved");
        }
        return name.length() > 64
                ? Optional.of("it is longer than the 64 characters that the target keeps")
                : Optional.empty();
    }

    /** The server lowers each letter by itself. Java's own rules would keep İ apart from i, and a last Σ from σ. */
    @Override
    public String foldColumnName(String name) {
        return new String(
                name.codePoints().map(Character::toLowerCase).toArray(), 0, name.codePointCount(0, name.length()));
    }

    @Override
    public int maxColumns() {
        return 1_017;
    }
}
