package io.rowferry.engine.filter;

import io.rowferry.api.variables.Variables;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.table.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Comparisons of columns with constants, joined by AND, OR and NOT. As in SQL, a comparison with NULL never holds. */
public sealed interface Filter {
    /** Throws a {@link Failure} that names the field and the place, if the text is no such condition. */
    static Filter parse(String field, String text) {
        return new FilterParser(field, text).parse();
    }

    /** Writes a variable's value so that it stays one constant or one name. */
    static Variables.Escape escape() {
        return (before, value) -> {
            char open = 0;
            for (int i = 0; i < before.length(); i++) {
                char c = before.charAt(i);
                open = open == 0 ? ("'\"`".indexOf(c) >= 0 ? c : 0) : c == open ? 0 : open;
            }
            if (open != 0) {
                return value.replace("" + open, "" + open + open);
            }
            return value.matches("-?(0|[1-9]\\d*)(\\.\\d+)?") ? value : "'" + value.replace("'", "''") + "'";
        };
    }

    /** The condition that holds where this one is false. */
    Filter negate();

    /** The columns that it names. */
    Stream<String> columns();

    /**
     * An AND of its parts if {@code all} is true, and otherwise an OR. With no parts, an AND is true and an OR false.
     */
    record Junction(boolean all, List<Filter> parts) implements Filter {
        @Override
        public Filter negate() {
            return new Junction(!all, parts.stream().map(Filter::negate).toList());
        }

        @Override
        public Stream<String> columns() {
            return parts.stream().flatMap(Filter::columns);
        }
    }

    record NullTest(String column, boolean isNull) implements Filter {
        @Override
        public Filter negate() {
            return new NullTest(column, !isNull);
        }

        @Override
        public Stream<String> columns() {
            return Stream.of(column);
        }
    }

    /**
     * A comparison of a column with a constant. The three flags say for which outcomes it holds.
     *
     * @param kind the way in which the constant is written: TEXT, DECIMAL or BOOLEAN
     */
    record Compare(String column, boolean less, boolean equal, boolean greater, String constant, Kind kind)
            implements Filter {
        @Override
        public Filter negate() {
            return new Compare(column, !less, !equal, !greater, constant, kind);
        }

        @Override
        public Stream<String> columns() {
            return Stream.of(column);
        }
    }
}
