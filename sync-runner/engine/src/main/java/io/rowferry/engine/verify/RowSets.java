package io.rowferry.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.engine.failure.DiskFull;
import io.rowferry.engine.row.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Compares two sets of rows in bounded memory, whatever order they come in. Two databases may sort differently, so the
 * rows are spread over temporary files by the hash of their key, until each file is small enough to compare in memory.
 */
final class RowSets implements AutoCloseable {
    private static final int BITS = 6;

    /** One row of one side. */
    record Line(boolean source, RowDigest.Hash key, RowDigest.Hash row, String shown) {}

    private final int depth;
    private final long memoryBytes;
    private final List<TemporaryFile> files = new ArrayList<>();
    private final List<OutputStream> writers = new ArrayList<>();
    private final long[] counts = new long[1 << BITS];

    RowSets(long memoryBytes) {
        this(0, memoryBytes);
    }

    private RowSets(int depth, long memoryBytes) {
        this.depth = depth;
        this.memoryBytes = memoryBytes;
        try {
            for (int i = 0; i < counts.length; i++) {
                files.add(new TemporaryFile());
                writers.add(new BufferedOutputStream(
                        Channels.newOutputStream(files.get(i).channel())));
            }
        } catch (IOException e) {
            throw DiskFull.ofTemporaryFile(e);
        }
    }

    void add(Line line) {
        int part = (int) (line.key().high() >>> (depth * BITS)) & (counts.length - 1);
        byte[] shown = line.shown().getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(37 + shown.length)
                .put((byte) (line.source() ? 1 : 0))
                .putLong(line.key().high())
                .putLong(line.key().low())
                .putLong(line.row().high())
                .putLong(line.row().low())
                .putInt(shown.length)
                .put(shown);
        try {
            writers.get(part).write(bytes.array());
        } catch (IOException e) {
            throw DiskFull.ofTemporaryFile(e);
        }
        counts[part]++;
    }

    void compare(Consumer<Difference> differences) {
        try {
            for (int i = 0; i < counts.length; i++) {
                writers.get(i).flush();
                if (files.get(i).channel().size() > memoryBytes && depth < 4) {
                    try (RowSets finer = new RowSets(depth + 1, memoryBytes)) {
                        read(i, finer::add);
                        finer.compare(differences);
                    }
                } else {
                    compare(i, differences);
                }
            }
        } catch (IOException e) {
            throw DiskFull.ofTemporaryFile(e);
        }
    }

    /** Equal rows cancel out. If a key still has a row on both sides after that, its row has changed. */
    private void compare(int part, Consumer<Difference> differences) throws IOException {
        Map<RowDigest.Hash, Balance> rows = new LinkedHashMap<>();
        read(
                part,
                line -> rows.computeIfAbsent(line.row(), row -> new Balance(line)).surplus += line.source() ? 1 : -1);
        Map<RowDigest.Hash, Long> extra = new HashMap<>();
        rows.values().removeIf(balance -> balance.surplus == 0);
        rows.values().stream()
                .filter(balance -> balance.surplus < 0)
                .forEach(balance -> extra.merge(balance.line.key(), -balance.surplus, Long::sum));
        for (Balance balance : rows.values()) {
            for (long i = 0; i < balance.surplus; i++) {
                boolean changed = extra.merge(balance.line.key(), -1L, Long::sum) >= 0;
                differences.accept(new Difference(
                        changed ? Difference.How.CHANGED : Difference.How.MISSING, balance.line.shown()));
            }
        }
        for (Balance balance : rows.values()) {
            for (long i = balance.surplus; i < 0 && extra.merge(balance.line.key(), -1L, Long::sum) >= 0; i++) {
                differences.accept(new Difference(Difference.How.EXTRA, balance.line.shown()));
            }
        }
    }

    /** How many more times the source has a row than the target. */
    private static final class Balance {
        final Line line;
        long surplus;

        Balance(Line line) {
            this.line = line;
        }
    }

    /** Reads a part, and then closes its file, which frees its disk space. */
    private void read(int part, Consumer<Line> lines) throws IOException {
        try (TemporaryFile file = files.get(part);
                DataInputStream in = new DataInputStream(new BufferedInputStream(
                        Channels.newInputStream(file.channel().position(0))))) {
            for (long i = 0; i < counts[part]; i++) {
                lines.accept(new Line(
                        in.readBoolean(),
                        new RowDigest.Hash(in.readLong(), in.readLong()),
                        new RowDigest.Hash(in.readLong(), in.readLong()),
                        new String(in.readNBytes(in.readInt()), UTF_8)));
            }
        }
    }

    @Override
    public void close() {
        try {
            for (TemporaryFile file : files) {
                file.close();
            }
        } catch (IOException e) {
            throw DiskFull.ofTemporaryFile(e);
        }
    }
}
