package io.rowferry.api.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.Incremental;
import io.rowferry.api.spec.Source;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The names of the objects that a task's triggers leave in its source. They follow from the spec alone, so they are
 * known even while the source cannot be reached.
 */
public record TriggerFootprint(ConnectionType type, String schema, String id) {
    public static final String PREFIX = "rowferry_changes_";

    /** Empty for a task without triggers. {@code defaultSchema} is the source connection's own. */
    public static Optional<TriggerFootprint> of(RunSpec run, String defaultSchema) {
        Source source = run.spec().source();
        Target target = run.spec().target();
        ConnectionType type = run.source().spec().type();
        if (run.spec().incrementalOrDefault().triggers() == null || source == null || target == null || type == null) {
            return Optional.empty();
        }
        ConnectionSpec to = run.target().spec();
        // Each task needs a change table of its own. If two shared one, each would read everything whenever the other
        // had purged it.
        String reader = Json.write(Arrays.asList(
                run.task(), source.table(), to.host(), to.port(), to.database(), target.schema(), target.table()));
        String id = UUID.nameUUIDFromBytes(reader.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, 20);
        return Optional.of(new TriggerFootprint(type, requireNonNullElse(source.schema(), defaultSchema), id));
    }

    /** The change table. On PostgreSQL, the trigger and its function have this name too. */
    public TableName table() {
        return new TableName(schema, PREFIX + id);
    }

    /** On MySQL, the trigger for one kind of change. */
    public TableName trigger(Incremental.Change change) {
        return new TableName(schema, PREFIX + id + "_" + change.name().toLowerCase(Locale.ROOT));
    }

    /** The statements that remove it all: the triggers first, then their table. */
    public List<String> removal() {
        Stream<String> triggers = type == ConnectionType.POSTGRESQL
                ? Stream.of("DROP FUNCTION IF EXISTS " + quoted(table()) + "() CASCADE")
                : Stream.of(Incremental.Change.values())
                        .map(change -> "DROP TRIGGER IF EXISTS " + quoted(trigger(change)));
        return Stream.concat(triggers, Stream.of("DROP TABLE IF EXISTS " + quoted(table())))
                .toList();
    }

    private String quoted(TableName name) {
        String quote = type == ConnectionType.POSTGRESQL ? "\"" : "`";
        return quote + name.schema().replace(quote, quote + quote) + quote + "." + name.name();
    }
}
