package io.rowferry.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the matcher to a comparison in memory, whatever order the rows come in. */
class RowMatcherTest {
    private static final List<Column> COLUMNS = List.of(
            Column.of("id", ColumnType.of(Kind.INTEGER, 32, 0), false),
            Column.of("n", ColumnType.of(Kind.DECIMAL), true),
            Column.of("text", ColumnType.ANY_TEXT, true));

    private static Cell[] cells(List<String> values) {
        Cell[] row = Cell.row(values.size());
        IntStream.range(0, row.length).forEach(i -> row[i].set(values.get(i)));
        return row;
    }

    private static List<String> match(
            List<List<String>> source, List<List<String>> target, boolean keyed, boolean unique) {
        return match(source, target, keyed, unique, 1 << 20);
    }

    private static List<String> match(
            List<List<String>> source, List<List<String>> target, boolean keyed, boolean unique, int memory) {
        List<String> found = new ArrayList<>();
        Iterator<List<String>> rows = source.iterator();
        RowBatch batch = new RowBatch();
        Supplier<RowRange> batches = () -> {
            batch.clear();
            while (batch.rows() < 7 && rows.hasNext()) {
                batch.add(cells(rows.next()));
            }
            return batch.rows() == 0 ? null : batch.all();
        };
        MatchListener listener = (how, row, differs) -> found.add(how + " " + row[0].text()
                + IntStream.range(0, 3).filter(differs).boxed().toList());
        try (RowMatcher matcher = new RowMatcher(
                RowForm.byMeaning(COLUMNS, COLUMNS.subList(0, keyed ? 1 : 0)), unique, batches, listener, memory)) {
            target.forEach(row -> matcher.accept(cells(row)));
            matcher.finish();
        }
        return found.stream().sorted().toList();
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, true, 1000000",
        "2, 100, true, 1000000",
        "3, 60000, true, 9000000",
        "4, 0, false, 1000000",
        "5, 60000, false, 9000000",
        "6, 60000, true, 50000",
        "7, 60000, false, 50000"
    })
    void everyDifferenceIsFoundInAnyOrder(int seed, int swaps, boolean unique, int memory) {
        Random random = new Random(seed);
        List<List<String>> source = new ArrayList<>();
        List<List<String>> target = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        String text = "x".repeat(150);
        // So many rows go to disk while they wait.
        for (int id = 0; id < 60_000; id++) {
            int fate = random.nextInt(40);
            if (fate != 0) {
                source.add(List.of("" + id, "1.5", text));
            }
            if (fate != 1) {
                target.add(List.of("" + id, fate == 2 ? "2" : fate == 3 ? "1.50" : "1.5", text));
            }
            if (fate < 3) {
                expected.add(List.of("EXTRA " + id + "[]", "MISSING " + id + "[]", "CHANGED " + id + "[1]")
                        .get(fate));
            }
        }
        for (int i = 0; i < swaps; i++) {
            Collections.swap(target, random.nextInt(target.size()), random.nextInt(target.size()));
        }
        assertThat(match(source, target, true, unique, memory))
                .isEqualTo(expected.stream().sorted().toList());
    }

    @ParameterizedTest
    @CsvSource({"1, 50, 9000000", "2, 20000, 9000000", "3, 20000, 5000"})
    void repeatedRowsAreCountedInAnyOrder(int seed, int kinds, int memory) {
        Random random = new Random(seed);
        List<List<String>> source = new ArrayList<>();
        List<List<String>> target = new ArrayList<>();
        int[] surplus = new int[kinds];
        for (int i = 0; i < 120_000; i++) {
            int id = random.nextInt(kinds);
            boolean inSource = random.nextBoolean();
            (inSource ? source : target).add(List.of("" + id, "1", "text"));
            surplus[id] += inSource ? 1 : -1;
        }
        List<String> expected = IntStream.range(0, kinds)
                .boxed()
                .flatMap(id ->
                        Collections.nCopies(
                                Math.abs(surplus[id]), (surplus[id] > 0 ? "MISSING " : "EXTRA ") + id + "[]")
                                .stream())
                .sorted()
                .toList();
        assertThat(match(source, target, false, false, memory)).isEqualTo(expected);
    }

    @Test
    void aRowThatIsThereTwiceMustBeMatchedTwice() {
        List<String> a = List.of("1", "1", "a");
        List<String> b = List.of("1", "1", "b");
        assertThat(match(List.of(a, b), List.of(b, a), true, false)).isEmpty();
        assertThat(match(List.of(a, a, a), List.of(b, a), true, false)).containsExactly("CHANGED 1[2]", "MISSING 1[]");
        assertThat(match(List.of(a, a, a), List.of(b, a), false, false))
                .containsExactly("EXTRA 1[]", "MISSING 1[]", "MISSING 1[]");
    }
}
