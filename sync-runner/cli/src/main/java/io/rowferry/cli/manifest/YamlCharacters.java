package io.rowferry.cli.manifest;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Gives SnakeYAML a text that is wholly in memory. Its own reader copies the current value again for each kilobyte that
 * it reads, which takes seconds for a Secret of a megabyte.
 */
final class YamlCharacters extends StreamReader {
    /** A mark must not keep an excerpt of the text, which may hold a password. */
    private static final int[] NO_EXCERPT = {};

    private final String text;
    private int index;
    private int line;
    private int column;

    YamlCharacters(String text) {
        super("");
        if (!isPrintable(text)) {
            throw new YAMLException("special characters are not allowed");
        }
        this.text = text;
    }

    @Override
    public Mark getMark() {
        return new Mark("", index, line, column, NO_EXCERPT, 0);
    }

    @Override
    public void forward(int length) {
        for (int end = Math.min(text.length(), index + length); index < end; ) {
            char passed = text.charAt(index++);
            if ("\n\u0085\u2028\u2029".indexOf(passed) >= 0 || (passed == '\r' && peek() != '\n')) {
                line++;
                column = 0;
            } else if (passed != '\uFEFF') {
                column++;
            }
        }
    }

    @Override
    public int peek() {
        return peek(0);
    }

    @Override
    public int peek(int ahead) {
        return index + ahead < text.length() ? text.charAt(index + ahead) : 0;
    }

    @Override
    public String prefix(int length) {
        return text.substring(index, Math.min(text.length(), index + length));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        index += prefix.length();
        column += prefix.length();
        return prefix;
    }

    @Override
    public int getColumn() {
        return column;
    }

    @Override
    public int getIndex() {
        return index;
    }

    @Override
    public int getLine() {
        return line;
    }
}
