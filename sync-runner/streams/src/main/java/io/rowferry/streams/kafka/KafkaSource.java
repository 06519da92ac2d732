package io.rowferry.streams.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.increment.IncrementalSource;
import io.rowferry.engine.increment.IncrementalStrategy;
import io.rowferry.engine.increment.Past;
import io.rowferry.engine.increment.TopicStrategy;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.store.Endpoint;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.Part;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.ReadSession;
import io.rowferry.engine.store.Snapshot;
import io.rowferry.engine.store.TopicSource;
import io.rowferry.engine.store.TopicSource.Extent;
import io.rowferry.engine.store.TopicSource.Field;
import io.rowferry.engine.store.TopicSource.Range;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.streams.document.Census;
import io.rowferry.streams.document.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** Topics as tables. A run reads its records once for their fields before any travels, so that none is met too late. */
public final class KafkaSource implements TopicSource, IncrementalSource {
    private final Endpoint endpoint;
    private final Brokers brokers;
    private final Map<TableName, Part.Records> wholeTopics = new HashMap<>();
    private final Map<List<Object>, Seen> seen = new HashMap<>();

    private record Seen(Census census, long records) {}

    public KafkaSource(Endpoint endpoint) {
        this.endpoint = endpoint;
        brokers = new Brokers(endpoint);
    }

    @Override
    public String defaultSchema() {
        return endpoint.spec().presumedSchema();
    }

    /** By custom, the topics that Kafka's tools keep for themselves start with an underscore. */
    @Override
    public List<Listed> tables() {
        return brokers.ask("*", admin -> admin.listTopics().names()).stream()
                .sorted()
                .map(name -> new Listed(new TableName(defaultSchema(), name), !name.startsWith("_")))
                .toList();
    }

    @Override
    public Extent extent(TableName topic, @Nullable Instant since) {
        TopicDescription description = brokers.describe(topic.name());
        List<TopicPartition> partitions = IntStream.range(
                        0, description.partitions().size())
                .mapToObj(i -> new TopicPartition(topic.name(), i))
                .toList();
        // In this order, a record that comes meanwhile is past the ends, and is not passed over.
        long[] ends = offsets(partitions, OffsetSpec.latest());
        long[] starts = offsets(
                partitions,
                since == null ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(Math.max(0, since.toEpochMilli())));
        return new Extent(
                description.topicId().toString(),
                IntStream.range(0, ends.length)
                        .mapToObj(i -> new Range(i, starts[i] < 0 ? ends[i] : Math.min(starts[i], ends[i]), ends[i]))
                        .toList());
    }

    private long[] offsets(List<TopicPartition> partitions, OffsetSpec which) {
        var found = brokers.ask(
                partitions.get(0).topic(),
                admin -> admin.listOffsets(
                                partitions.stream().collect(toMap(partition -> partition, partition -> which)),
                                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                        .all());
        return partitions.stream()
                .mapToLong(partition -> requireNonNull(found.get(partition)).offset())
                .toArray();
    }

    @Override
    public Optional<Compaction> compaction(TableName topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        Config config = requireNonNull(brokers.ask(
                        topic.name(),
                        admin -> admin.describeConfigs(List.of(resource)).all())
                .get(resource));
        String policy = config.get("cleanup.policy").value();
        return policy.contains("compact")
                ? Optional.of(new Compaction(
                        Duration.ofMillis(
                                Long.parseLong(config.get("delete.retention.ms").value())),
                        policy.contains("delete")))
                : Optional.empty();
    }

    private Part.Records records(Extract extract) {
        return extract.part() instanceof Part.Records records
                ? records
                : wholeTopics.computeIfAbsent(
                        requireNonNull(extract.table()),
                        topic -> new Part.Records(
                                extent(topic, null), Instant.now(), Part.Records.Start.BEGINNING, List.of(), null));
    }

    private Seen seen(Extract extract) {
        String topic = requireNonNull(extract.table()).name();
        Part.Records records = records(extract);
        return seen.computeIfAbsent(List.of(topic, records.extent()), absent -> {
            Census census = new Census(extract);
            long[] count = {0};
            try (Brokers.Reading reading = brokers.new Reading(topic, records)) {
                reading.all(record -> {
                    count[0]++;
                    try {
                        Payload.fields(record.value()).forEach(census::see);
                    } catch (DirtyValue e) {
                        // The run itself will meet it again.
                    }
                    return true;
                });
            }
            return new Seen(census, count[0]);
        });
    }

    @Override
    public List<Field> fields(Extract extract) {
        return seen(extract).census().after(records(extract).known());
    }

    @Override
    public boolean hasHoles(Extract extract) {
        return seen(extract).records()
                < records(extract).extent().ranges().stream()
                        .mapToLong(Range::span)
                        .sum();
    }

    /** The time is part of the key, since a topic that is made again uses its offsets again. */
    @Override
    public Table describe(Extract extract) {
        return Table.keyed(
                Table.Form.TABLE,
                Stream.concat(Payload.OWN.stream(), fields(extract).stream().map(Census::column))
                        .toList(),
                List.of(PARTITION, OFFSET, TIMESTAMP));
    }

    @Override
    public IncrementalStrategy strategy(Assignment task, Past past) {
        return new TopicStrategy(this, past);
    }

    @Override
    public String explain(ReadPlan plan) {
        var unused = new Row(plan, endpoint.spec().timeZoneOrDefault());
        Part.Records records = records(plan.extract());
        return "Reads " + seen(plan.extract()).records() + " record(s) of "
                + records.extent().ranges().size() + " partition(s), " + TopicSnapshot.readers(plan, records)
                + " at a time.";
    }

    @Override
    public ReadSession snapshot(List<ReadPlan> plans) {
        return new ReadSession() {
            private @Nullable TopicSnapshot scanned;

            @Override
            public Snapshot scan(ReadPlan plan) {
                scanned = KafkaSource.this.scan(plan);
                return scanned;
            }

            /** The only other rows that a run asks for are the keys that ended in a tombstone during its scan. */
            @Override
            public void read(ReadPlan keys, RowSink rows) {
                requireNonNull(scanned).readTombstones(keys, rows);
            }
        };
    }

    private TopicSnapshot scan(ReadPlan plan) {
        return new TopicSnapshot(
                brokers,
                records(plan.extract()),
                plan,
                endpoint.spec().timeZoneOrDefault(),
                seen(plan.extract()).records());
    }

    @Override
    public void abort() {
        brokers.close();
    }

    @Override
    public void close() {
        brokers.close();
    }
}
