package io.rowferry.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.rowferry.api.run.Json;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.Cell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads CSV. Only a field without quotes can be NULL. */
final class CsvDecoder extends TabularText {
    /** Stands for no quote character. It is the second half of a surrogate pair, so no field starts with it. */
    private static final char NO_QUOTE = '\uDC00';

    private static final int PLAIN_ROW = 128 * 1024;

    CsvDecoder(Input input) {
        super(input);
    }

    @Override
    boolean ragged() {
        return false;
    }

    @Override
    void checkFirst(List<String> fields) {
        String line = String.join("", fields);
        if (line.matches("(?i)sep=.?")) {
            throw input.bad(
                    "starts with a line that names its delimiter. Set source.format.skipLines: 1, and source.format.delimiter.");
        }
        for (String mark : List.of(";", "\t", "|")) {
            if (input.format().delimiter() == null
                    && line.length() - line.replace(mark, "").length() >= fields.size()) {
                throw input.bad("seems to have " + Json.write(mark)
                        + " between its fields. Set source.format.delimiter to that, or to \",\" if it does not.");
            }
        }
    }

    @Override
    Rows open() throws IOException {
        if (CsvFastPath.suits(input.format())) {
            CsvFastPath rows = new CsvFastPath(input.bytes(), input.format(), PLAIN_ROW, this::rest);
            boolean begun = false;
            try {
                begun = rows.begin();
                if (begun) {
                    return rows;
                }
            } finally {
                if (!begun) {
                    rows.close();
                }
            }
        }
        BufferedReader text = input.text();
        for (int lines = 0, last = 0, c;
                lines < input.format().skipLinesOrDefault() && (c = text.read()) >= 0;
                last = c) {
            lines += c == '\r' || (c == '\n' && last != '\r') ? 1 : 0;
            text.mark(1);
            if (c == '\r' && text.read() != '\n') {
                text.reset();
            }
        }
        return new Fields(text, input.format().skipLinesOrDefault());
    }

    /** The rows that follow some lines of a file in UTF-8. */
    Rows rest(InputStream bytes, long lines) {
        return new Fields(new InputStreamReader(bytes, UTF_8.newDecoder()), lines);
    }

    private final class Fields extends CsvCallbackHandler<Boolean> implements Rows {
        private final char[] nothing = input.format().nullValueOrDefault().toCharArray();
        private final LineBuffer bytes = new LineBuffer();
        private final List<Cell> cells = new ArrayList<>();
        private final int[] ends = new int[Input.MAX_COLUMNS];
        private final CsvReader<Boolean> reader;
        private final Iterator<Boolean> records;
        private final long before;
        private int count;
        private long line;

        Fields(Reader text, long before) {
            this.before = before;
            reader = CsvReader.builder()
                    .fieldSeparator(input.format().delimiterOrDefault())
                    .quoteCharacter(input.format().hasQuotes() ? input.format().quoteOrDefault() : NO_QUOTE)
                    .commentCharacter('\uFFFF')
                    .skipEmptyLines(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .allowUnclosedQuote(false)
                    .maxBufferSize(input.longestField())
                    .build(this, text);
            records = reader.iterator();
        }

        @Override
        public @Nullable List<Cell> next() {
            try {
                if (!records.hasNext() || !records.next()) {
                    return null;
                }
            } catch (CsvParseException e) {
                if (e.getCause() instanceof Failure || e.getCause() instanceof IOException) {
                    throw e;
                }
                throw input.bad("has a quote that is out of place or never closed, or a field of more than "
                        + input.longestField() + " characters, in the row that starts in line " + line()
                        + ". Check source.format.quote and delimiter; a quote within a quoted field is written twice.");
            }
            while (cells.size() < count) {
                cells.add(new Cell());
            }
            for (int i = 0, from = 0; i < count; i++) {
                if (ends[i] < 0) {
                    cells.get(i).setNull();
                } else {
                    cells.get(i).set(bytes.bytes(), from, ends[i]);
                    from = ends[i];
                }
            }
            return cells.size() == count ? cells : cells.subList(0, count);
        }

        @Override
        public long line() {
            return line + before;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return count;
        }

        @Override
        protected void beginRecord(long start) {
            line = start;
            count = 0;
            bytes.clear();
        }

        @Override
        protected void addField(char[] chars, int from, int length, boolean quoted) {
            if (count == ends.length || bytes.size() / 4 > input.longestField()) {
                throw input.bad("has more than " + ends.length + " fields or 64 MiB in line " + line()
                        + ". Check source.format.delimiter.");
            }
            if (!quoted && length == nothing.length && Arrays.equals(chars, from, from + length, nothing, 0, length)) {
                ends[count++] = -1;
            } else {
                bytes.add(chars, from, length);
                ends[count++] = bytes.size();
            }
        }

        @Override
        protected void setComment(char[] chars, int from, int length) {
            throw new IllegalStateException("Comments are off");
        }

        @Override
        protected void setEmpty() {
            addField(nothing, 0, 0, false);
        }

        @Override
        protected Boolean buildRecord() {
            return true;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
