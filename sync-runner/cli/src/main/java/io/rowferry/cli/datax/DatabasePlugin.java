package io.rowferry.cli.datax;

import io.rowferry.api.expansion.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The keys that DataX's relational readers and writers have in common. */
final class DatabasePlugin {
    private static final int MAX_TABLES = 5000;
    private static final int MAX_REPEATED = 4 << 20;

    private static final Pattern RANGE = Pattern.compile("([\\w.]+)\\[(\\d{1,4})-(\\d{1,4})](.*)");

    /** These modes of MySQL give double quotes, two bars and backslashes another meaning. */
    private static final Pattern OTHER_SYNTAX =
            Pattern.compile("(?i)ANSI|PIPES_AS_CONCAT|NO_BACKSLASH_ESCAPES|ORACLE|POSTGRESQL|MSSQL|DB2|MAXDB");

    private static final Pattern DATE_FORMAT =
            Pattern.compile("(?i)alter\\s+session\\s+set\\s+nls_(date|time\\w*)_format\\s*=\\s*'[^']*'\\s*;?");

    private static final Pattern TIME_ZONE = Pattern.compile(
            "(?i)(?:alter\\s+session\\s+set|set(?:\\s+session)?)\\s+time[_ ]?zone\\s*(?:=|to)?\\s*'([^']+)'\\s*;?");

    /** A statement that only names a table and its columns. */
    private static final Pattern WITHOUT_EXPRESSIONS = Pattern.compile(
            "(?i)(select\\s(?!.*\\bcase\\b)[\\w\\s,.*\"]+\\sfrom|delete(\\s+from)?|truncate\\s+table)\\s+[\\w.\"@]+\\s*;?",
            Pattern.DOTALL);

    private final String name;
    private final JobSection settings;
    private final JobContext job;

    DatabasePlugin(String name, JobSection settings) {
        this.name = name;
        this.settings = settings;
        job = settings.job();
    }

    /** The entries of {@code connection}. A plug-in that has none keeps their keys among its own settings. */
    List<JobSection> entries() {
        return settings.has("connection") ? settings.sections("connection") : List.of(settings);
    }

    /** The section that gives an entry this key. If both the entry and the plug-in have it, DataX uses the entry's. */
    JobSection holderOf(JobSection entry, String key) {
        boolean inSettings = settings.has(key);
        return entry.has(key) || !inSettings ? entry : settings;
    }

    /** Finishes an entry, unless it is the plug-in's own section, which is finished later. */
    void finish(JobSection entry, Set<String> tuning) {
        if (!entry.equals(settings)) {
            entry.finish(tuning);
        }
    }

    /** Refuses a plug-in with too many tables, each of which repeats this many characters of columns and SQL. */
    static void requireWithinLimits(String path, int tables, long repeated) {
        if (tables > MAX_TABLES) {
            throw new UntranslatableException(path + " has more than " + MAX_TABLES + " tables. Split the job.");
        }
        if (tables * repeated > MAX_REPEATED) {
            throw new UntranslatableException(path + " repeats the columns and SQL for " + tables
                    + " tables, which makes more than " + MAX_REPEATED + " characters. Split the job.");
        }
    }

    /** Returns {@link ImportedConnection#UNKNOWN} after an obstacle. The tables may name a database that the URL lacks. */
    ImportedConnection connection(JobSection entry, List<String> tables) {
        String user = holderOf(entry, "username").secret("username");
        String password = holderOf(entry, "password").secret("password");
        Optional<String> selected = Stream.of("selectedDatabase", "database")
                .flatMap(key -> holderOf(entry, key).resolved(key).stream())
                .reduce((first, second) -> first);
        return url(holderOf(entry, "jdbcUrl"))
                .flatMap(url -> new JdbcUrl(job, name, user, password).connection(url, selected, tables))
                .orElse(ImportedConnection.UNKNOWN);
    }

    private Optional<String> url(JobSection holder) {
        if (!holder.has("jdbcUrl") && name.startsWith("adbpg")) {
            Optional<String> port = holder.require("port").resolved("port");
            return holder.require("host")
                    .resolved("host")
                    .flatMap(host -> port.map(number -> "jdbc:postgresql://" + host + ":" + number));
        }
        List<String> urls = holder.require("jdbcUrl").texts("jdbcUrl");
        if (urls.isEmpty()) {
            return Optional.empty();
        }
        if (urls.size() > 1) {
            holder.leaveOut("jdbcUrl", "lists fallbacks for one database. Only the first is used.");
        }
        if (urls.get(0).matches("(?s)[^?;]*[^:]@.*")) {
            holder.refuse("jdbcUrl", "holds a login. Move it to username and password.");
            return Optional.empty();
        }
        // A dollar sign in a password must not be taken for a parameter, whose name would be shown.
        String separators = urls.get(0).startsWith("jdbc:teradata:") ? "," : "&;";
        String url = Pattern.compile("(?i)(?<=(?:password|pwd|secret|token)=)(\\{[^}]*}|[^" + separators + "]*)")
                .matcher(urls.get(0))
                .replaceAll(password -> Names.hash(password.group()));
        return job.parameters().resolve(holder.path("jdbcUrl"), url);
    }

    /** Gives the time zone that a plug-in's session sets to the connections of the job's other end, unless they have one. */
    static void passOnSessionZone(JobSection settings, List<TaskSide> others) {
        for (String statement : settings.texts("session")) {
            Matcher zone = TIME_ZONE.matcher(statement);
            if (!zone.matches()) {
                continue;
            }
            others.stream()
                    .map(TaskSide::connection)
                    .filter(other -> !other.equals(ImportedConnection.UNKNOWN)
                            && !other.spec().has("timeZone"))
                    .forEach(other -> other.spec().put("timeZone", JdbcOptions.zone(zone.group(1))));
        }
    }

    /** Leaves out the statements of {@code session} that change no value, and refuses the others. {@code sql} runs in that session. */
    void checkSession(List<String> sql) {
        for (String statement : settings.texts("session")) {
            if (statement.matches("(?i)set\\s+identity_insert\\s+\\S+\\s+on\\s*;?")) {
                job.note("IDENTITY_INSERT is left out of the session: Rowferry turns it on for the target itself.");
                continue;
            }
            boolean plain = sql.stream()
                    .allMatch(text -> WITHOUT_EXPRESSIONS.matcher(text).matches());
            if (plain && TIME_ZONE.matcher(statement).matches()) {
                job.note(
                        "The session's time zone says how this database's instants meet the other side's wall times, so it became the other connection's timeZone. The session itself runs in UTC: check that no view, default or trigger relies on its zone.");
                continue;
            }
            if (plain && DATE_FORMAT.matcher(statement).matches()) {
                job.note(
                        "The session's format for dates is left out, since the job's SQL turns no date into text or back. Check that no view or trigger relies on it.");
                continue;
            }
            if (!statement.matches(
                    "(?is)set\\s+(names\\s+'?utf8\\w*'?|(session\\s+)?(sql_mode|\\w*timeout)\\s*=\\s*('[^']*'|\\w+))\\s*;?")) {
                settings.refuse(
                        "session",
                        "has a statement that may change the data, and a task has no place for it. If it does not matter, remove it.");
            } else if (OTHER_SYNTAX.matcher(statement).find()
                    && sql.stream().anyMatch(text -> Stream.of("\"", "||", "\\").anyMatch(text::contains))) {
                settings.refuse(
                        "session",
                        "sets an sql_mode that changes what double quotes, || or backslashes mean in the job's SQL, and a task runs in the server's mode. Rewrite that SQL with backticks and CONCAT, and remove the statement.");
            }
            settings.leaveOut("session", "is left out: Rowferry sets the encoding, strict mode and timeouts itself.");
        }
        settings.leaveOut("encoding", "is left out: DataX does not use it for a database either.");
    }

    /** The tables of an entry, with {@code a,b} and {@code orders_[00-15]} written out one by one. */
    List<String> tables(JobSection entry, UnaryOperator<String> withParameters) {
        List<String> tables = new ArrayList<>();
        for (String written : holderOf(entry, "table").texts("table")) {
            String text = withParameters.apply(written);
            // A comma within quotes or a subquery does not separate tables.
            boolean single =
                    text.matches("(?s).*[\\s(\"`].*") && !text.matches("[\\w.,\\s\\[\\]-]*,\\s*[\\w.\\[\\]-]+");
            for (String table : single ? new String[] {text} : text.split("\\s*,\\s*", -1)) {
                requireWithinLimits(entry.path("table"), tables.size(), 0);
                tables.addAll(expandRange(table));
            }
        }
        return tables;
    }

    private static List<String> expandRange(String table) {
        Matcher range = RANGE.matcher(table);
        if (!range.matches()) {
            return List.of(table);
        }
        int one = Integer.parseInt(range.group(2));
        int other = Integer.parseInt(range.group(3));
        String padded = "%0" + range.group(one <= other ? 2 : 3).length() + "d";
        return IntStream.rangeClosed(Math.min(one, other), Math.max(one, other))
                .mapToObj(i -> range.group(1) + String.format(Locale.ROOT, padded, i) + range.group(4))
                .toList();
    }
}
