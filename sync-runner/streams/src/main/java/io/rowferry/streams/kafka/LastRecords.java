package io.rowferry.streams.kafka;

import io.rowferry.engine.row.SpillBuffer;
import io.rowferry.engine.verify.RowDigest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Knows the last record of each key. The table is in mapped files, so the heap does not grow. One thread adds, and
 * afterwards any may ask.
 */
final class LastRecords implements AutoCloseable {
    /**
     * A slot holds 96 bits of a key's hash, the partition plus one (zero marks a free slot), the offset and the time.
     */
    private static final int SLOT = 32;
    /** No mapping may pass 2 GiB. */
    private static final int SLOTS_A_FILE = 1 << 24;

    private final List<SpillBuffer> files = new ArrayList<>();
    private final List<ByteBuffer> tables = new ArrayList<>();
    private final long slots;

    LastRecords(long mostKeys) {
        slots = mostKeys + mostKeys / 2 + 1;
        for (long left = slots; left > 0; left -= SLOTS_A_FILE) {
            SpillBuffer file = new SpillBuffer();
            files.add(file);
            tables.add(file.map(Math.min(left, SLOTS_A_FILE) * SLOT));
        }
    }

    /**
     * Records come partition by partition, in order. Between two partitions, only their timestamps can say which is
     * later.
     */
    void add(RowDigest.Hash key, ConsumerRecord<?, ?> record) {
        long slot = find(key);
        ByteBuffer table = table(slot);
        int at = at(slot);
        int holder = table.getInt(at + 12) - 1;
        if (holder < 0 || holder == record.partition() || table.getLong(at + 24) <= record.timestamp()) {
            table.putLong(at, key.high())
                    .putInt(at + 8, (int) key.low())
                    .putInt(at + 12, record.partition() + 1)
                    .putLong(at + 16, record.offset())
                    .putLong(at + 24, record.timestamp());
        }
    }

    boolean isLast(RowDigest.Hash key, ConsumerRecord<?, ?> record) {
        long slot = find(key);
        return table(slot).getInt(at(slot) + 12) == record.partition() + 1
                && table(slot).getLong(at(slot) + 16) == record.offset();
    }

    private long find(RowDigest.Hash key) {
        for (long slot = Math.floorMod(key.high(), slots); ; slot = (slot + 1) % slots) {
            ByteBuffer table = table(slot);
            int at = at(slot);
            if (table.getInt(at + 12) == 0
                    || (table.getLong(at) == key.high() && table.getInt(at + 8) == (int) key.low())) {
                return slot;
            }
        }
    }

    private ByteBuffer table(long slot) {
        return tables.get((int) (slot / SLOTS_A_FILE));
    }

    private static int at(long slot) {
        return (int) (slot % SLOTS_A_FILE) * SLOT;
    }

    @Override
    public void close() {
        files.forEach(SpillBuffer::close);
    }
}
