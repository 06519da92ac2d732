package io.rowferry.streams.index;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.store.Endpoint;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.ReadSession;
import io.rowferry.engine.store.Snapshot;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.streams.document.Census;
import io.rowferry.streams.document.Row;
import io.rowferry.streams.document.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Indices, aliases and data streams as tables. */
public final class IndexSource implements SourceStore {
    static final String ID = "_id";
    private static final Column ID_COLUMN = Column.of(ID, ColumnType.ANY_TEXT, false);

    private final Endpoint endpoint;
    private final Server server;
    private final Map<String, IndexMapping> mappings = new HashMap<>();
    private final Map<String, Table> surveyed = new HashMap<>();

    public IndexSource(Endpoint endpoint) {
        this.endpoint = endpoint;
        server = new Server(endpoint);
    }

    @Override
    public String defaultSchema() {
        return endpoint.spec().presumedSchema();
    }

    /** An alias repeats the documents of indices, as a view does a table's rows. */
    @Override
    public List<Listed> tables() {
        JsonNode found = server.get("*", "/_resolve/index/*");
        return Stream.of("indices", "data_streams", "aliases")
                .flatMap(kind -> found.path(kind).valueStream().map(each -> {
                    String name = each.path("name").asText();
                    boolean hidden = name.startsWith(".")
                            || each.has("data_stream")
                            || each.path("attributes")
                                    .valueStream()
                                    .anyMatch(word -> word.asText().matches("hidden|system|closed"));
                    return new Listed(new TableName(defaultSchema(), name), !hidden && !kind.equals("aliases"));
                }))
                .toList();
    }

    private static String index(Extract extract) {
        return requireNonNull(extract.table()).name();
    }

    private IndexMapping mapping(Extract extract) {
        return mappings.computeIfAbsent(index(extract), index -> IndexMapping.read(server, index));
    }

    @Override
    public Table describe(Extract extract) {
        IndexMapping mapping = mapping(extract);
        return mapping.open()
                ? survey(extract)
                : table(mapping.fields().entrySet().stream()
                        .map(field -> Value.column(
                                field.getKey(), field.getValue().types().get(0))));
    }

    /** Two indices behind an alias may have one id, and so may two shards under custom routing. */
    private static Table table(Stream<Column> fields) {
        return Table.keyed(
                Table.Form.UNENFORCED,
                Stream.concat(Stream.of(ID_COLUMN), fields).toList(),
                List.of(ID));
    }

    @Override
    public Table infer(Extract extract, Table shape, boolean newTable) {
        return survey(extract);
    }

    /** Reads every document, for the fields that the mapping lacks and the values that its types do not hold. */
    private Table survey(Extract extract) {
        IndexMapping mapping = mapping(extract);
        return surveyed.computeIfAbsent(index(extract), index -> {
            Map<String, Mapped.Fit> fits = new LinkedHashMap<>();
            mapping.fields().forEach((name, field) -> fits.put(name, field.new Fit()));
            Census unmapped = new Census(extract);
            Consumer<Page.Hit> see = hit -> {
                try {
                    for (Value value : mapping.values(hit)) {
                        Mapped.Fit fit = fits.get(value.name());
                        if (fit == null) {
                            unmapped.see(value);
                        } else {
                            fit.see(value);
                        }
                    }
                } catch (DirtyValue e) {
                    // The run itself will meet it again.
                }
            };
            try (View view = new View(server, index, 1, mapping.hasVectors())) {
                boolean more = true;
                while (more) {
                    more = view.next(see);
                }
            }
            return table(Stream.concat(
                    fits.entrySet().stream()
                            .map(fit ->
                                    Value.column(fit.getKey(), fit.getValue().type())),
                    unmapped.after(List.of()).stream().map(Census::column)));
        });
    }

    /** Across several indices, a slice is no longer sure to have whole shards. */
    private int scrolls(ReadPlan plan) {
        return mapping(plan.extract()).indices() == 1 ? plan.readers() : 1;
    }

    @Override
    public String explain(ReadPlan plan) {
        var unused = new Row(plan, endpoint.spec().timeZoneOrDefault());
        return "Scrolls through one view of the index, with at most " + scrolls(plan)
                + " reader(s) and at most one for each shard.";
    }

    @Override
    public ReadSession snapshot(List<ReadPlan> plans) {
        return this::scan;
    }

    private Snapshot scan(ReadPlan plan) {
        return new IndexSnapshot(
                () -> new View(
                        server,
                        index(plan.extract()),
                        scrolls(plan),
                        mapping(plan.extract()).hasVectors()),
                mapping(plan.extract()),
                plan,
                endpoint.spec().timeZoneOrDefault());
    }

    @Override
    public void abort() {
        server.close();
    }

    @Override
    public void close() {
        server.close();
    }
}
