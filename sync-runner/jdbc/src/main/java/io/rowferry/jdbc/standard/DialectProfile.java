package io.rowferry.jdbc.standard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.TableName;
import io.rowferry.jdbc.dialect.Syntax;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is known about one database. It comes from a properties file beside this class, which overrides the file that
 * its key {@code like} names.
 */
public record DialectProfile(String type, Map<String, String> entries) {
    private static final Pattern PLACE = Pattern.compile("\\{([\\w.]+)}");

    public static DialectProfile of(ConnectionType type) {
        return new DialectProfile(type.word(), read(type.word()));
    }

    static Map<String, String> read(String name) {
        Properties own = new Properties();
        try (Reader text = new InputStreamReader(
                requireNonNull(DialectProfile.class.getResourceAsStream(name + ".properties"), name), UTF_8)) {
            own.load(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> entries =
                name.equals("standard") ? new TreeMap<>() : read(own.getProperty("like", "standard"));
        own.stringPropertyNames().forEach(key -> entries.put(key, own.getProperty(key)));
        return entries;
    }

    /** Empty where the profile has nothing. */
    public String get(String key) {
        return entries.getOrDefault(key, "");
    }

    public boolean has(String key) {
        return !get(key).isEmpty();
    }

    public boolean is(String key, String value) {
        return get(key).equals(value);
    }

    public List<String> tlsModes() {
        return Stream.of("VerifyFull", "VerifyCA", "Require", "Disable")
                .filter(mode -> entries.containsKey("tls." + mode) && !is("tls." + mode, "refused"))
                .toList();
    }

    int number(String key) {
        return Integer.parseInt(get(key));
    }

    /** The parts between semicolons. */
    List<String> list(String key) {
        return Arrays.stream(get(key).split(";", -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** Puts values in for {@code {name}}, in one pass, so that a value's own braces stay. */
    static String fill(String template, Map<String, ?> values) {
        return PLACE.matcher(template)
                .replaceAll(place -> Matcher.quoteReplacement(
                        values.containsKey(place.group(1))
                                ? String.valueOf(values.get(place.group(1)))
                                : place.group()));
    }

    /** An entry that is SQL about a table, and perhaps about a column of it. */
    String sql(String key, Syntax syntax, TableName table, String column, Map<String, ?> more) {
        Map<String, Object> values = new HashMap<>(more);
        values.putAll(Map.of(
                "table", syntax.name(table),
                "table.text", syntax.literal(syntax.name(table)),
                "schema", syntax.literal(table.schema()),
                "name", syntax.literal(table.name()),
                "column", syntax.name(column),
                "column.text", syntax.literal(column)));
        return fill(get(key), values);
    }

    String sql(String key, Syntax syntax, TableName table, String column) {
        return sql(key, syntax, table, column, Map.of());
    }

    /** The entry for a type, such as {@code accepts.double_precision}. */
    String forType(String prefix, String declared) {
        return get(prefix + "."
                + declared.toLowerCase(Locale.ROOT)
                        .replaceAll("\\(.*\\)", "")
                        .strip()
                        .replaceAll("\\s+", "_"));
    }
}
