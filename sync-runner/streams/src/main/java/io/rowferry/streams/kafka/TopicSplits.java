package io.rowferry.streams.kafka;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.RowSubset;
import io.rowferry.engine.connector.Split;
import io.rowferry.engine.connector.SplitSource;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.streams.document.Row;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Fixed ranges of offsets, each partition a split. To find the last record of each key, it reads them all first. */
final class TopicSplits implements SplitSource {
    private static final RowSink NOWHERE = RowSink.of(dirty -> {}, row -> {});

    private final Brokers brokers;
    private final String topic;
    private final RowSubset.Records records;
    private final ReadPlan plan;
    private final ZoneId zone;
    private final long count;
    private final LastRecords last;
    private final Tombstones tombstones = new Tombstones();
    private volatile boolean counting;

    /** The ranges have at most {@code count} records. */
    TopicSplits(Brokers brokers, RowSubset.Records records, ReadPlan plan, ZoneId zone, long count) {
        this.brokers = brokers;
        this.records = records;
        this.plan = plan;
        this.zone = zone;
        this.count = count;
        topic = requireNonNull(plan.scan().table()).name();
        last = new LastRecords(records.latest() == null ? 0 : count);
        if (records.latest() != null) {
            try (Partitions first = new Partitions()) {
                first.reading.all(record -> {
                    if (first.load(record, NOWHERE)) {
                        first.key().ifPresent(key -> last.add(key, record));
                    }
                    return true;
                });
            } catch (RuntimeException e) {
                close();
                throw e;
            }
        }
    }

    @Override
    public List<Split> splits() {
        return Split.numbered(records.extent().ranges().size());
    }

    static int readers(ReadPlan plan, RowSubset.Records records) {
        return (int) Math.max(
                1,
                Math.min(
                        plan.readers(),
                        records.extent().ranges().stream()
                                .filter(range -> range.span() > 0)
                                .count()));
    }

    @Override
    public int readers() {
        return readers(plan, records);
    }

    @Override
    public long estimatedRows() {
        return count;
    }

    @Override
    public long countRows() {
        if (records.latest() == null && plan.scan().where() == null) {
            return count;
        }
        counting = true;
        try {
            return SplitSource.super.countRows();
        } finally {
            counting = false;
        }
    }

    @Override
    public Optional<SplitSource.Reader> reader(int index) {
        return Optional.of(new Partitions());
    }

    private final class Partitions implements SplitSource.Reader {
        private final Brokers.Reading reading = brokers.new Reading(topic, records);
        private final Row row = new Row(plan, zone);
        private final RowSubset.@Nullable Latest latest = records.latest();
        private final List<Column> keyColumns = latest == null ? List.of() : latest.columns();
        private final Cell[] keyCells = row.cells(keyColumns);
        private final Function<Cell[], Optional<RowDigest.Hash>> keys =
                latest == null ? cells -> Optional.empty() : latest.keys().get();

        @Override
        public void read(Split split, RowSink sink) {
            if (row.wantsMore()) {
                reading.read(records.extent().ranges().get(split.number()), record -> {
                    if (load(record, sink)) {
                        pass(record, sink);
                    }
                    return row.wantsMore();
                });
            }
        }

        /**
         * Fills the row. Returns false if the record is dirty or the filter leaves it out. The filter never leaves out
         * a deletion.
         */
        boolean load(ConsumerRecord<byte[], byte[]> record, RowSink sink) {
            try {
                if (deletes(record)) {
                    loadTombstone(record);
                    return true;
                }
                Payload.fill(row, record, Payload.fields(record.value()));
            } catch (DirtyValue e) {
                sink.refuse(Payload.dirty(record, e.getMessage()));
                return false;
            }
            return row.meetsFilter(sink);
        }

        private boolean deletes(ConsumerRecord<byte[], byte[]> record) {
            return latest != null && record.value() == null;
        }

        /**
         * A record's key supplies fields only if it is a JSON object. Assigning a bare value to some field would be a
         * guess.
         */
        private void loadTombstone(ConsumerRecord<byte[], byte[]> record) throws DirtyValue {
            try {
                Payload.fill(row, record, Payload.fields(record.key()));
            } catch (DirtyValue bare) {
                Payload.fill(row, record, List.of());
            }
            for (int i = 0; i < keyCells.length; i++) {
                if (keyCells[i].isNull()) {
                    throw new DirtyValue("it is a tombstone whose key does not give '"
                            + keyColumns.get(i).name()
                            + "', so it names no row to delete (target.key: [_key] deletes by the records' own keys)");
                }
            }
        }

        Optional<RowDigest.Hash> key() {
            return keys.apply(keyCells);
        }

        /** A row whose key the target cannot hold is passed on, and is found dirty later. */
        private void pass(ConsumerRecord<byte[], byte[]> record, RowSink sink) {
            if (key().filter(key -> !last.isLast(key, record)).isPresent()) {
                return;
            }
            if (!deletes(record)) {
                row.passTo(sink);
            } else if (!counting) {
                tombstones.add(keyCells);
            }
        }

        @Override
        public void close() {
            reading.close();
        }
    }

    void readTombstones(ReadPlan keys, RowSink rows) {
        tombstones.passTo(keys.columns().size(), rows);
    }

    @Override
    public void close() {
        last.close();
        tombstones.close();
    }
}
