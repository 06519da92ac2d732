package io.rowferry.engine.connector;

import java.util.List;
import java.util.stream.IntStream;

/** A part of the rows, as a condition in the source's own terms. Every row is in exactly one split of a snapshot. */
public record Split(String condition) {
    public static final Split ALL = new Split("");

    /** Returns splits that are identified only by their numbers, starting at 0. */
    public static List<Split> numbered(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Split(String.valueOf(i)))
                .toList();
    }

    /** The number of one of the {@link #numbered} splits. */
    public int number() {
        return Integer.parseInt(condition);
    }
}
