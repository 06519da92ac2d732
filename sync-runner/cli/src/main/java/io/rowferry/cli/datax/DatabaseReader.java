package io.rowferry.cli.datax;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.Source;
import io.rowferry.jdbc.standard.DialectProfile;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates DataX's relational readers, which all take the same keys. */
final class DatabaseReader {
    private static final Set<String> TUNING = Set.of(
            "splitFactor",
            "splitMode",
            "samplePercentage",
            "hint",
            "queryTimeout",
            "timeout",
            "batchSize",
            "readBatchSize",
            "readByPartition",
            "weakRead",
            "maxRetryCount",
            "retryLimit",
            "memstoreCheckIntervalSecond",
            "checkSlave",
            "driver");
    private static final String NAME = "[\\p{L}_][\\p{L}\\d_$#]*|\"[^\"]+\"|`[^`]+`|\\[[^]]+]";
    private static final Pattern CURSOR = Pattern.compile(
            "(?i)(?:\\b(?:where|and)\\s+|\\()(?:\\w+\\.)?(" + NAME + ")\\s*(?:>=?|between)\\s*'?\\$\\{lastTime}");

    /** DataX puts {@code where} at the end of its statement, so jobs use it for the clauses that follow a condition too. */
    private static final Pattern LATER_CLAUSE =
            Pattern.compile("(?i)\\b(limit\\s+\\d|order\\s+by|group\\s+by|fetch\\s+(first|next))[^()']{0,500}+$");

    /** One table or query, as the job writes it. */
    private record Select(
            ImportedConnection connection, @Nullable String table, String query) {}

    private final JobContext job;
    private final JobSection settings;
    private final List<String> columns;
    private final Optional<String> where;
    private final Optional<String> splitKey;
    private final Optional<Integer> fetchSize;
    private final ReaderTransformers transformers;
    private final List<Select> selects = new ArrayList<>();

    DatabaseReader(String name, JobSection settings, ReaderTransformers transformers) {
        this.settings = settings;
        this.transformers = transformers;
        job = settings.job();
        columns = settings.texts("column").stream()
                .flatMap(item -> items(item).stream())
                .map(job.parameters()::template)
                .toList();
        where = settings.text("where").map(text -> sql(settings.path("where"), text));
        splitKey = settings.resolved("splitPk");
        fetchSize = settings.positive("fetchSize").map(BigDecimal::intValue);
        DatabasePlugin plugin = new DatabasePlugin(name, settings);
        for (JobSection entry : plugin.entries()) {
            addSelects(plugin, entry);
            plugin.finish(entry, TUNING);
        }
        plugin.checkSession(selects.stream().map(Select::query).toList());
        if (settings.resolved("mandatoryEncoding")
                .filter(encoding -> !encoding.matches("(?i)utf-?8"))
                .isPresent()) {
            settings.refuse(
                    "mandatoryEncoding",
                    "may change the data, and has no translation. Convert the columns in the job's SQL, and remove it.");
        }
        settings.finish(TUNING);
    }

    private void addSelects(DatabasePlugin plugin, JobSection entry) {
        List<String> queries = plugin.holderOf(entry, "querySql").texts("querySql");
        List<String> tables = plugin.tables(
                entry,
                table -> job.parameters().resolve(entry.path("table"), table).orElse("unknown"));
        ImportedConnection connection = plugin.connection(entry, tables);
        if (queries.isEmpty() == tables.isEmpty()) {
            entry.refuse("table", "or querySql must be given, and not both.");
            return;
        }
        DatabasePlugin.requireWithinLimits(
                settings.path("connection"),
                selects.size() + queries.size() + tables.size(),
                String.join(", ", columns).length() + where.orElse("").length());
        queries.forEach(query -> selects.add(new Select(connection, null, sql(entry.path("querySql"), query))));
        tables.forEach(table -> selects.add(new Select(
                connection,
                table,
                "SELECT " + (columns.isEmpty() ? "*" : String.join(", ", columns)) + " FROM " + table
                        + where.map(text -> " WHERE " + text).orElse(""))));
        if (!queries.isEmpty() && (!columns.isEmpty() || where.isPresent() || splitKey.isPresent())) {
            job.note("DataX ignores column, where and splitPk beside querySql, so they are left out.");
        }
    }

    /** Splits a list at the commas outside quotes and brackets. DataX joins its entries with commas, so one may hold several columns. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (MatchResult token : Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|[(),]")
                .matcher(list)
                .results()
                .toList()) {
            depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
            if (depth == 0 && token.group().equals(",")) {
                items.add(list.substring(start, token.start()).strip());
                start = token.end();
            }
        }
        items.add(list.substring(start).strip());
        return items;
    }

    private String sql(String path, String text) {
        String sql = job.parameters().template(text).replaceFirst("[;；]\\s*$", "");
        if (sql.matches("\\$\\{\\w+}")) {
            return job.parameters().resolve(path, text).orElse("1 = 1");
        }
        if (sql.matches(
                "(?is).*(from_unixtime|to_timestamp)\\s*\\(\\s*'?\\$\\{(last|current)Time}'?\\s*[)/].*|.*(unix_timestamp|epoch)[^<>]{0,200}[<>]=?\\s*'?\\$\\{(last|current)Time}.*")) {
            job.obstacle(
                    path
                            + " takes its bounds as seconds since 1970, and Rowferry gives times such as 2026-03-08 02:30:00. Compare the column with '${lastTime}' and '${currentTime}' themselves.");
        }
        return sql;
    }

    /**
     * Returns a side for each table or query if the writer has as many tables, and otherwise one for each database.
     *
     * @param written how many columns the writer names, or 0 if it takes all
     */
    List<TaskSide> sides(int targets, int written) {
        Collection<List<Select>> groups = targets > 1
                ? selects.stream().map(List::of).toList()
                : selects.stream()
                        .collect(groupingBy(Select::connection, LinkedHashMap::new, Collectors.toList()))
                        .values();
        return groups.stream().map(group -> side(group, written)).toList();
    }

    private TaskSide side(List<Select> group, int written) {
        boolean named = written > 0;
        Select first = group.get(0);
        ImportedConnection connection = first.connection();
        ObjectNode fields = Json.MAPPER.createObjectNode();
        ObjectNode source = fields.putObject("source");
        boolean bounded = first.query().contains("${lastTime}");
        boolean laterClause = where.filter(LATER_CLAUSE.asPredicate()).isPresent();
        boolean all = columns.isEmpty() || columns.equals(List.of("*"));
        List<String> table = first.table() == null ? List.of() : connection.table(first.table());
        List<ObjectNode> entries = named && !all
                ? columns.stream().map(column -> entry(connection, column)).toList()
                : List.of();
        boolean asTable = group.size() == 1
                && !table.isEmpty()
                && !bounded
                && !laterClause
                && (all ? transformers.isEmpty() : named)
                && entries.stream().noneMatch(JsonNode::isEmpty);
        // A query with transformers returns its columns under other names.
        boolean renamed = !asTable && !transformers.isEmpty();
        if (asTable) {
            if (table.size() == 2) {
                source.put("schema", table.get(0));
            }
            source.put("table", table.get(table.size() - 1));
            where.ifPresent(text -> source.put("where", text));
        } else {
            source.put(
                    "query",
                    IntStream.range(0, group.size())
                            .mapToObj(i -> group.size() == 1 || (group.get(i).table() != null && !laterClause)
                                    ? group.get(i).query()
                                    : "SELECT * FROM (" + group.get(i).query() + ") part" + (i + 1))
                            .collect(joining("\nUNION ALL ")));
        }
        splitKey.filter(key -> first.table() != null).ifPresent(key -> {
            if (bounded
                    || laterClause
                    || renamed
                    || !key.matches(NAME)
                    || key.equalsIgnoreCase("rowid")
                    || !(asTable || all || columns.contains(key))) {
                job.note("splitPk is left out, since this query cannot be split by it.");
                return;
            }
            source.put("splitBy", connection.name(key));
            if (!connection.type().equals("postgresql")) {
                job.note(
                        "DataX read each split at a moment of its own, which can lose or double a row that changes meanwhile. Here one reader reads one snapshot. To read as DataX did, set source.snapshot: PerSplit.");
            }
        });
        fetchSize.ifPresent(size -> source.put("fetchSize", size));
        if (bounded) {
            cursor(first.query())
                    .filter(name -> !renamed && followsCursors(connection))
                    .ifPresent(name -> fields.withObjectProperty("incremental").put("cursor", connection.name(name)));
            job.parameters()
                    .given(Source.LAST_TIME)
                    .ifPresentOrElse(
                            value -> fields.withObjectProperty("incremental")
                                    .put("initialValue", value.replace("'", "")),
                            () -> job.note(
                                    "The first run starts at the beginning. To carry on where DataX stopped, set incremental.initialValue, or import with -DlastTime=VALUE."));
        }
        if (asTable) {
            return transformers.inTable(new TaskSide(connection, fields, entries), columns);
        }
        boolean listed = first.table() != null && !all && columns.stream().noneMatch(column -> column.endsWith("*"));
        return transformers.aroundQuery(new TaskSide(connection, fields, List.of()), listed ? columns.size() : written);
    }

    /** A cursor needs a snapshot. In a database without one, the query's bounds alone make the task incremental. */
    private static boolean followsCursors(ImportedConnection connection) {
        if (connection.equals(ImportedConnection.UNKNOWN) || connection.type().matches("postgresql|mysql|sqlite")) {
            return true;
        }
        DialectProfile profile = DialectProfile.of(Json.MAPPER.convertValue(connection.type(), ConnectionType.class));
        return profile.offersSnapshot() && profile.snapshotCheck().isEmpty();
    }

    /** The column that the lower bound is compared with, if the query plainly returns it. */
    private static Optional<String> cursor(String query) {
        Matcher compared = CURSOR.matcher(query);
        Matcher select = Pattern.compile(
                        "(?is)select\\s+(.*?)\\s+from\\s(?!.*\\b(join|select|or)\\b)(?:(?!\\bwhere\\b)[^,])*\\bwhere\\b.*")
                .matcher(query);
        if (!compared.find() || !select.matches()) {
            return Optional.empty();
        }
        String name = compared.group(1);
        boolean returned = items(select.group(1)).stream()
                .map(item -> item.replaceFirst("^\\w+\\.", ""))
                .anyMatch(item -> item.equals("*") || item.equalsIgnoreCase(name));
        return returned && !compared.find() ? Optional.of(name) : Optional.empty();
    }

    /** The reader's half of an entry of {@code columns.map}. It is empty for an item that only a query can hold, such as one with an alias. */
    private static ObjectNode entry(ImportedConnection connection, String column) {
        if (column.matches(NAME)
                && !column.matches(
                        "(?i)null|true|false|sysdate|systimestamp|rownum|rowid|current_\\w+|localtime(stamp)?")
                && !(column.startsWith("\"") && connection.type().equals("mysql"))) {
            return TaskSide.entry("from", connection.name(column));
        }
        if (column.matches("'[^'\\\\]+'|-?\\d+(\\.\\d+)?")) {
            return TaskSide.entry("value", column.replace("'", ""));
        }
        boolean aliased = column.matches("(?is).*[\\w)'\"`]\\s+(?!end$)(" + NAME + ")|.*\\*|distinct\\b.*");
        return aliased ? Json.MAPPER.createObjectNode() : TaskSide.entry("expression", column);
    }
}
