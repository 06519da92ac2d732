package io.rowferry.lake.scan;

import io.rowferry.engine.row.SpillBuffer;
import io.rowferry.engine.verify.RowDigest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Sorts notes about rows in bounded memory, through a temporary file that not even a kill leaves behind. */
public final class Sorter implements AutoCloseable {
    private static final int MAX_HELD = 8 << 20;
    private static final int NOTE_BYTES = 64;
    private static final int FIXED_BYTES = 36;
    private static final int READ_BYTES = 8 << 10;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** Sorts by its first three numbers. {@code file} and {@code position} say which row it is about. */
    public record Note(long high, long low, long order, int file, int position, ByteBuffer more)
            implements Comparable<Note> {
        public Note(RowDigest.Hash key, long order, int file, int position) {
            this(key.high(), key.low(), order, file, position, NOTHING);
        }

        public Note with(ByteBuffer bytes) {
            return new Note(high, low, order, file, position, bytes);
        }

        public int compareKey(Note other) {
            return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
        }

        @Override
        public int compareTo(Note other) {
            int key = compareKey(other);
            return key != 0 ? key : Long.compare(order, other.order);
        }
    }

    private record Run(long start, int notes) {}

    private final List<Note> held = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private final SpillBuffer file = new SpillBuffer();
    private long heldBytes;

    public void add(Note note) {
        held.add(note);
        heldBytes += NOTE_BYTES + note.more().remaining();
        if (heldBytes > MAX_HELD) {
            spill();
        }
    }

    private void spill() {
        held.sort(null);

        ByteBuffer out =
                ByteBuffer.allocate(Math.toIntExact(heldBytes - (long) held.size() * (NOTE_BYTES - FIXED_BYTES)));
        for (Note note : held) {
            out.putLong(note.high())
                    .putLong(note.low())
                    .putLong(note.order())
                    .putInt(note.file())
                    .putInt(note.position())
                    .putInt(note.more().remaining())
                    .put(note.more().duplicate());
        }
        runs.add(new Run(file.append(out.flip()), held.size()));
        held.clear();
        heldBytes = 0;
    }

    /** All the notes so far, in order. Nothing may be added while it is in use. */
    public Sorted sorted() {
        held.sort(null);
        return new Sorted(
                Stream.concat(Stream.of(held.iterator()), runs.stream().map(RunReader::new))
                        .toList());
    }

    /** A look at the next note. */
    public static final class Sorted {
        private record Head(Note note, Iterator<Note> rest) {}

        private final PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::note));

        private Sorted(List<Iterator<Note>> runs) {
            runs.forEach(this::advance);
        }

        private void advance(Iterator<Note> run) {
            if (run.hasNext()) {
                heads.add(new Head(run.next(), run));
            }
        }

        public boolean hasNext() {
            return !heads.isEmpty();
        }

        public boolean hasNextOf(Note key) {
            return hasNext() && peek().compareKey(key) == 0;
        }

        public Note peek() {
            return heads.element().note();
        }

        public Note next() {
            Head head = heads.remove();
            advance(head.rest());
            return head.note();
        }
    }

    private final class RunReader implements Iterator<Note> {
        private ByteBuffer in = NOTHING;
        /** Where {@code in} starts in the file. */
        private long position;

        private int left;

        RunReader(Run run) {
            position = run.start();
            left = run.notes();
        }

        @Override
        public boolean hasNext() {
            return left > 0;
        }

        @Override
        public Note next() {
            left--;
            need(FIXED_BYTES);
            Note note = new Note(in.getLong(), in.getLong(), in.getLong(), in.getInt(), in.getInt(), NOTHING);
            int length = in.getInt();
            if (length == 0) {
                return note;
            }
            need(length);
            byte[] more = new byte[length];
            in.get(more);
            return note.with(ByteBuffer.wrap(more));
        }

        private void need(int bytes) {
            if (in.remaining() < bytes) {
                position += in.position();
                in = ByteBuffer.wrap(file.read(position, Math.max(READ_BYTES, bytes)));
            }
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
