package io.rowferry.engine.increment;

import java.util.ArrayList;
import java.util.List;

/**
 * The positions from {@code from}, inclusive, to {@code before}, exclusive. The least and the greatest long stand for
 * open ends.
 */
record Span(long from, long before) {
    static final long NONE = Long.MIN_VALUE;
    static final long END = Long.MAX_VALUE;

    static List<Span> clip(List<Span> spans, long from, long before) {
        return intersect(spans, List.of(new Span(from, before)));
    }

    /** Returns the positions that are in both lists, with adjacent spans joined. Both lists must be in order. */
    static List<Span> intersect(List<Span> one, List<Span> other) {
        List<Span> both = new ArrayList<>();
        for (int i = 0, j = 0; i < one.size() && j < other.size(); ) {
            long from = Math.max(one.get(i).from, other.get(j).from);
            long before = Math.min(one.get(i).before, other.get(j).before);
            if (from < before) {
                boolean joins = !both.isEmpty() && both.get(both.size() - 1).before == from;
                both.add(new Span(joins ? both.remove(both.size() - 1).from : from, before));
            }
            if (one.get(i).before < other.get(j).before) {
                i++;
            } else {
                j++;
            }
        }
        return both;
    }
}
