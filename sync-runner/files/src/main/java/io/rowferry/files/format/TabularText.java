package io.rowferry.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.api.run.Json;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What CSV and a sheet share: rows of fields under a header. It refuses the shapes that could be misread. */
abstract class TabularText implements Decoder {

    private static final String TITLE = " If a title stands above the header, set source.format.skipLines.";
    private static final int LOOKED_AT = 5;

    final Input input;

    /** A file's rows, one at a time. */
    interface Rows extends Closeable {
        /** Valid until the next call; null at the end. */
        @Nullable
        List<Cell> next() throws IOException;

        long line();

        /** Why the row cannot be used, if it cannot. */
        default @Nullable String fault() {
            return null;
        }
    }

    TabularText(Input input) {
        this.input = input;
    }

    abstract Rows open() throws IOException;

    /** Whether a row may leave out the empty fields at its end. */
    abstract boolean ragged();

    void checkFirst(List<String> fields) {}

    private @Nullable List<Cell> next(Rows rows) throws IOException {
        List<Cell> row = rows.next();
        while (row != null && input.own() == null && rows.fault() == null && isBlank(row, 0)) {
            row = rows.next();
        }
        return row;
    }

    private static boolean isBlank(List<Cell> row, int from) {
        for (int i = from; i < row.size(); i++) {
            for (int at = 0; at < row.get(i).length(); at++) {
                if (row.get(i).at(at) != ' '
                        && row.get(i).at(at) != '\t'
                        && row.get(i).at(at) != 0x1A) {
                    return false;
                }
            }
        }
        return true;
    }

    /** How many fields after the first start with a space. */
    private static long spaced(List<Cell> row) {
        return row.stream()
                .skip(1)
                .filter(cell -> cell.length() > 0 && cell.at(0) == ' ')
                .count();
    }

    private static List<String> texts(List<Cell> row) {
        return row.stream()
                .map(cell -> cell.isNull() ? "" : cell.text().strip())
                .toList();
    }

    @Override
    public List<Column> columns() throws IOException {
        try (Rows rows = open()) {
            List<Cell> first = next(rows);
            if (first == null) {
                return List.of();
            }
            long line = rows.line();
            checkFirst(texts(first));
            List<String> names = names(first, line);
            boolean spaced = !ragged()
                    && input.format().delimiter() == null
                    && first.size() > 1
                    && spaced(first) == first.size() - 1;
            boolean indented = first.get(0).length() == 0;
            int wider = 0;
            int seen = 0;
            for (List<Cell> row; seen < LOOKED_AT && (row = next(rows)) != null; seen++) {
                wider += isBlank(row, names.size()) ? 0 : 1;
                spaced &= spaced(row) > 0;
            }
            if (spaced && seen > 0 && input.own() == null) {
                throw input.bad(
                        "has a space after each comma. Set source.format.delimiter to \", \", or to \",\" if the spaces are part of the values.");
            }
            if (wider > seen / 2) {
                throw input.bad(
                        "has rows with more fields than the " + names.size() + " of line " + line + "." + TITLE
                                + (ragged()
                                        ? ""
                                        : " Else check source.format.delimiter, and that numbers with a decimal comma are quoted."));
            }
            return names.stream()
                    .skip(indented ? margin() : 0)
                    .map(name -> Column.of(name, TEXT, true))
                    .toList();
        }
    }

    /** How many columns at the left are empty from top to bottom, as in a sheet whose table starts beyond column A. */
    private int margin() throws IOException {
        if (input.own() != null || !input.format().headerOrDefault()) {
            return 0;
        }
        int margin = Integer.MAX_VALUE;
        try (Rows rows = open()) {
            for (List<Cell> row; margin > 0 && (row = next(rows)) != null; ) {
                margin = Math.min(margin, (int)
                        row.stream().takeWhile(cell -> cell.length() == 0).count());
            }
        }
        return margin;
    }

    private List<String> names(List<Cell> first, long line) {
        if (input.own() != null) {
            return Column.names(input.own());
        }
        if (!input.format().headerOrDefault()) {
            return IntStream.rangeClosed(1, first.size())
                    .mapToObj(i -> "column" + i)
                    .toList();
        }
        List<String> names = new ArrayList<>(texts(first));
        while (names.size() > 1 && names.get(names.size() - 1).isEmpty()) {
            names.remove(names.size() - 1);
        }
        Set<String> distinct = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).isEmpty()) {
                names.set(i, "column" + (i + 1));
            }
            if (input.format().header() == null && names.get(i).matches("-?\\d+([.,]\\d+)?|\\d{4}-\\d\\d-\\d\\d.*")) {
                throw input.bad("has a number or a date in field " + (i + 1) + " of line " + line
                        + ", where names are expected. Set source.format.header to false if it has no header, and to true if that is it."
                        + TITLE);
            }
            if (!distinct.add(names.get(i))) {
                throw input.bad("has a name twice in its header, the second time in field " + (i + 1) + " of line "
                        + line + ". Rename one, or set source.format.header: false and skipLines.");
            }
        }
        return names;
    }

    @Override
    public void read(List<Column> columns, RowSink sink) throws IOException {
        try (Rows rows = open()) {
            List<Cell> row = next(rows);
            if (row == null) {
                return;
            }
            List<String> names = names(row, rows.line());
            boolean header = input.format().headerOrDefault();
            List<String> heading = header && input.own() == null && names.size() > 1 ? texts(row) : List.of();
            int lead = heading.isEmpty() ? -1 : heading.get(0).getBytes(UTF_8).length;
            int[] places = columns.stream()
                    .mapToInt(column -> names.indexOf(column.name()))
                    .toArray();
            Cell[] cells = Cell.row(places.length);
            for (row = header ? next(rows) : row; row != null; row = next(rows)) {
                String fault = rows.fault();
                if ((row.size() < names.size() && !ragged()) || !isBlank(row, names.size())) {
                    fault = "has " + row.size() + " fields in place of " + names.size()
                            + " (look for a stray delimiter or quote)";
                } else if (!row.isEmpty()
                        && row.get(0).length() == lead
                        && texts(row).equals(heading)) {
                    fault = "repeats the header";
                }
                if (fault != null) {
                    sink.refuse(new DirtyRow(
                            null,
                            "line " + rows.line() + " of '" + input.file().path() + "' " + fault,
                            Json.write(Map.of(
                                    "fields",
                                    texts(row).stream()
                                            .limit(100)
                                            .map(text -> text.substring(0, Math.min(text.length(), 1000)))
                                            .toList()))));
                    continue;
                }
                for (int i = 0; i < places.length; i++) {
                    if (places[i] < row.size()) {
                        cells[i].set(row.get(places[i]));
                    } else {
                        cells[i].setNull();
                    }
                }
                sink.accept(cells);
            }
        }
    }
}
