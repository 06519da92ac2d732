package io.rowferry.engine.increment;

import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.row.SpillBuffer;
import io.rowferry.engine.verify.RowDigest;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A multiset of the hashes of rows that earlier runs have copied. Its hash table is in a mapped file, so the heap does
 * not grow.
 */
final class SeenRows implements AutoCloseable {
    static final SeenRows NOTHING = new SeenRows(0);

    /** The size of a slot in bytes. It holds a hash and its count plus one, so zero marks a free slot. */
    private static final int SLOT = 16;

    private static final int CHUNKS_A_READ = 16;

    private final SpillBuffer file = new SpillBuffer();
    private final int slots;
    private final ByteBuffer table;
    private long added;

    private SeenRows(long rows) {
        slots = rows == 0 ? 0 : Math.toIntExact(rows + rows / 2 + 1);
        table = rows == 0 ? ByteBuffer.allocate(0) : file.map((long) slots * SLOT);
    }

    static SeenRows of(StoredHashes hashes) {
        SeenRows seen = new SeenRows(hashes.rows());
        hashes.forEach(seen::add);
        return seen;
    }

    static SeenRows load(PreviousRunState previousRun, StoredHashes.Stored open, StoredHashes.Stored closed) {
        SeenRows seen = new SeenRows(open.rows() + closed.rows());
        List<String> keys = Stream.concat(
                        open.keys(StoredHashes.OPEN).stream(), closed.keys(StoredHashes.CLOSED).stream())
                .toList();
        for (int i = 0; i < keys.size(); i += CHUNKS_A_READ) {
            for (StateStore.Entry entry : previousRun
                    .read(keys.subList(i, Math.min(keys.size(), i + CHUNKS_A_READ)))
                    .values()) {
                StoredHashes.unpack(Base64.getDecoder().decode(entry.value()), seen::add);
            }
        }
        if (seen.added != open.rows() + closed.rows()) {
            seen.close();
            throw previousRun.refreshNeeded("the stored state does not have the rows that the last run remembered", "");
        }
        return seen;
    }

    boolean isEmpty() {
        return slots == 0;
    }

    /** Always leaves one slot free, so that a search ends even if the state store has more hashes than it says. */
    private void add(RowDigest.Hash hash) {
        if (++added < slots) {
            int at = find(hash.high(), (int) hash.low());
            table.putLong(at, hash.high())
                    .putInt(at + 8, (int) hash.low())
                    .putInt(at + 12, Math.max(1, table.getInt(at + 12)) + 1);
        }
    }

    /** Takes one occurrence of the hash out of the set. Returns false if none is left. */
    synchronized boolean take(RowDigest.Hash hash) {
        if (isEmpty()) {
            return false;
        }
        int at = find(hash.high(), (int) hash.low());
        int count = table.getInt(at + 12);
        if (count > 1) {
            table.putInt(at + 12, count - 1);
        }
        return count > 1;
    }

    synchronized void forEachLeft(Consumer<RowDigest.Hash> hashes) {
        for (int at = 0; at < slots * SLOT; at += SLOT) {
            for (int i = 1; i < table.getInt(at + 12); i++) {
                hashes.accept(new RowDigest.Hash(table.getLong(at), table.getInt(at + 8)));
            }
        }
    }

    /** Counts the occurrences that have not been taken. */
    long countLeft() {
        long[] left = {0};
        forEachLeft(hash -> left[0]++);
        return left[0];
    }

    private int find(long high, int low) {
        int slot = Math.floorMod(high, slots);
        while (table.getInt(slot * SLOT + 12) != 0
                && (table.getLong(slot * SLOT) != high || table.getInt(slot * SLOT + 8) != low)) {
            slot = (slot + 1) % slots;
        }
        return slot * SLOT;
    }

    @Override
    public void close() {
        file.close();
    }
}
