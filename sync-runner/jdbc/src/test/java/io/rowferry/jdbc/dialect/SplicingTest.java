package io.rowferry.jdbc.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SplicingTest {
    private static final List<Syntax> SYNTAXES = List.of(
            new Syntax('"', Set.of(Syntax.Feature.POSTGRESQL_STRINGS)),
            new Syntax('`', Set.of(Syntax.Feature.MYSQL_STRINGS)),
            new Syntax('"', Set.of(Syntax.Feature.BRACKETS)));

    @Test
    void noValueChangesTheCodeAroundIt() {
        Random random = new Random(1);
        String letters = "a1'\"`\\;-#/*$[]() \n";
        for (int i = 0; i < 5000; i++) {
            Syntax syntax = SYNTAXES.get(random.nextInt(3));
            String value = "("
                    + random.ints(random.nextInt(6), 0, letters.length())
                            .mapToObj(at -> letters.substring(at, at + 1))
                            .collect(joining());
            for (String quote : List.of("", "'", "\"")) {
                String before = "a = " + quote;
                String sql = before + SqlInterpolation.values(syntax, false).apply(before, value) + quote + " or b";
                assertThat(new SqlText(syntax, sql).statements())
                        .as(sql)
                        .extracting(SqlText.Part::code)
                        .containsExactly("a = ? or b");
            }
        }
    }

    @Test
    void aValueThatCannotBeQuotedWhereItStandsIsRefused() {
        assertThatThrownBy(() -> SqlInterpolation.values(SYNTAXES.get(0), false).apply("SELECT * FROM t_", "a; b"))
                .hasMessageContaining("within ordinary quotes");
    }

    @Test
    void aNameThatEndsInABackslashStaysOneName() {
        Syntax escaping = new Syntax('"', Set.of(Syntax.Feature.MYSQL_STRINGS, Syntax.Feature.ESCAPED_NAMES));
        assertThat(escaping.name("a\\")).isEqualTo("\"a\\\\\"");
        assertThat(SqlInterpolation.values(escaping, false).apply("SELECT `", "a\\"))
                .isEqualTo("a\\\\");
        assertThat(SYNTAXES.get(1).name("a\\")).isEqualTo("`a\\`");
    }
}
