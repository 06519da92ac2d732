package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import io.rowferry.engine.value.Conversion;
import io.rowferry.engine.value.Conversions;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.engine.value.Notation;
import io.rowferry.engine.value.ValueSettings;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds the short cuts for a file's text to what parsing it gives. */
class PlainValuesTest {
    private final Random random = new Random(5);
    private final Cell cell = new Cell();

    @Test
    void aDoubleTakesJustTheNumbersThatItGivesBack() {
        Conversion read = Conversions.between(
                        ColumnType.of(Kind.TEXT, Trait.WRITTEN), ColumnType.of(Kind.DOUBLE), ValueSettings.DEFAULT)
                .orElseThrow();
        for (int i = 0; i < 20_000; i++) {
            BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(30), random.nextInt(20));
            double near = Double.parseDouble(number.toString());
            boolean same = new BigDecimal(NumberOutput.toString(near, true)).compareTo(number) == 0
                    || new BigDecimal(near).compareTo(number) == 0;
            cell.set(number.toPlainString());
            Double taken;
            try {
                read.apply(cell);
                taken = Double.valueOf(cell.text());
            } catch (DirtyValue e) {
                taken = null;
            }
            assertThat(taken).as(number.toString()).isEqualTo(same ? near : null);
        }
    }

    @Test
    void aTimestampIsPlainIfItIsOneOfTheCalendar() {
        for (int i = 0; i < 20_000; i++) {
            char[] letters = "2024-02-29 23:59:59.123456".toCharArray();
            letters[random.nextInt(letters.length)] = "0123456789/:-. !\u00e9".charAt(random.nextInt(17));
            String text = new String(letters);
            boolean real;
            try {
                real = LocalDateTime.parse(text.replace(' ', 'T')).getYear() > 0;
            } catch (DateTimeParseException e) {
                real = false;
            }
            cell.set(text);
            assertThat(Notation.isPlainDate(cell, cell.length())).as(text).isEqualTo(real);
        }
    }
}
