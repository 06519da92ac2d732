package io.rowferry.engine.changelog;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.Incremental;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.LoggedKeys;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table whose changes a run takes from the log. The {@link SourceLog} tells it what has happened to it. */
public final class FollowedTable implements LoggedKeys {
    /** Up to this many changes are always applied by key, however small the table is. */
    private static final long FEW_CHANGES = 100_000;

    private final int number;
    private final Scan scan;
    private final boolean mayReadAll;
    private final KeySpool spool;
    private final @Nullable LogPosition last;
    private @Nullable LogPosition stored;
    private List<Column> key = List.of();
    private long changes;
    private long maxChanges = Long.MAX_VALUE;
    private @Nullable String whyInFull;
    private boolean missesDeletes;
    private @Nullable LogPosition reached;

    FollowedTable(int number, Scan scan, boolean mayReadAll, @Nullable LogPosition stored, KeySpool spool) {
        this.number = number;
        this.scan = scan;
        this.mayReadAll = mayReadAll;
        this.stored = stored;
        last = stored;
        this.spool = spool;
    }

    public TableName name() {
        return requireNonNull(scan.table());
    }

    public Scan scan() {
        return scan;
    }

    /** Returns true if the task would rather read the table whole than fail, should the log be unable to follow it. */
    public boolean mayReadAll() {
        return mayReadAll;
    }

    /** Returns the position from which the run goes on, or null if it loads all the rows. */
    public @Nullable LogPosition stored() {
        return stored;
    }

    /** Returns the position that the last run committed, even if this run loads all the rows again. */
    public @Nullable LogPosition lastCommitted() {
        return last;
    }

    /** The key is empty until the table's run is planned, and stays so if an earlier attempt has committed the table. */
    @Override
    public List<Column> key() {
        return key;
    }

    /** Notes what the planning has found. {@code from} is null if the run loads all the rows. */
    public void plan(List<Column> columns, @Nullable LogPosition from) {
        key = columns;
        stored = from;
    }

    /** Returns false if the run reads all the rows anyway, so that no key has to be decoded. */
    public boolean wantsKeys() {
        return stored != null && whyInFull == null && !key.isEmpty();
    }

    /** Gives the source's estimate of the rows. With more changes than that, comparing all the rows is less work. */
    public void estimateRows(long rows) {
        maxChanges = rows > 0 ? Math.max(FEW_CHANGES, rows) : Long.MAX_VALUE;
    }

    /**
     * Notes a change. An update that changes the key is a delete of the old key and an update of the new one.
     *
     * @param values the UTF-8 text of each column of the key
     */
    public void add(Incremental.Change change, byte[][] values) {
        if (++changes > maxChanges) {
            compareInFull("it has had more changes than it has rows");
        }
        if (wantsKeys()) {
            spool.add(
                    number,
                    values,
                    switch (change) {
                        case INSERT -> KeySpool.WRITTEN;
                        case UPDATE -> scan.where() == null ? KeySpool.WRITTEN : KeySpool.WRITTEN | KeySpool.REMOVED;
                        case DELETE -> KeySpool.REMOVED;
                    });
        }
    }

    /** Makes the run compare all the rows. Of several reasons, the first is logged. */
    public void compareInFull(String why) {
        whyInFull = whyInFull == null ? why : whyInFull;
    }

    /** Makes the run compare all the keys, because rows may have been deleted without a trace in the log. */
    public void compareKeys() {
        missesDeletes = true;
    }

    /** Gives the position that commits with this run's rows. */
    public void reach(LogPosition position) {
        reached = position;
    }

    public LogPosition reached() {
        return requireNonNull(reached);
    }

    public Optional<String> whyInFull() {
        return Optional.ofNullable(whyInFull);
    }

    public boolean missesDeletes() {
        return missesDeletes;
    }

    public boolean hasRemovals() {
        return spool.has(number, KeySpool.REMOVED);
    }

    @Override
    public boolean isEmpty() {
        return !spool.has(number, KeySpool.WRITTEN) && !hasRemovals();
    }

    @Override
    public Stream<List<List<String>>> written() {
        return spool.pages(number, KeySpool.WRITTEN, key.size());
    }

    @Override
    public Stream<List<List<String>>> removed() {
        return spool.pages(number, KeySpool.REMOVED, key.size());
    }
}
