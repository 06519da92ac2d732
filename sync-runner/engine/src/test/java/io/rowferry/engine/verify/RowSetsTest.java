package io.rowferry.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowSetsTest {
    private static RowSets.Line line(boolean source, int key, int version) {
        long hash = new Random(key).nextLong();
        return new RowSets.Line(
                source, new RowDigest.Hash(hash, key), new RowDigest.Hash(hash + version, key), String.valueOf(key));
    }

    @Test
    void differencesAreFoundHoweverLittleMemoryThereIs() {
        Random random = new Random(1);
        List<Difference> expected = new ArrayList<>();
        List<Difference> found = new ArrayList<>();
        try (RowSets sets = new RowSets(8000)) {
            for (int key = 0; key < 6000; key++) {
                int fate = random.nextInt(100);
                if (fate != 0) {
                    sets.add(line(true, key, 0));
                }
                if (fate != 1) {
                    sets.add(line(false, key, fate == 2 ? 1 : 0));
                }
                if (fate < 3) {
                    expected.add(new Difference(
                            List.of(Difference.How.EXTRA, Difference.How.MISSING, Difference.How.CHANGED)
                                    .get(fate),
                            String.valueOf(key)));
                }
            }
            sets.compare(found::add);
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
    }
}
