package io.rowferry.engine.value;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the conversion for a pair of types. It must catch whatever a server would change in silence. What a server
 * refuses with an error or a warning may be left to it.
 */
public final class Conversions {
    private Conversions() {}

    /** Empty where no value of the one type is a value of the other. */
    public static Optional<Conversion> between(ColumnType from, ColumnType to, ValueSettings readings) {
        if (from.has(Trait.UNMAPPED)) {
            return between(from.without(Trait.UNMAPPED), to, readings)
                    .map(rest -> ((Conversion) TextConversions::requireMapped).then(rest));
        }
        if (from.has(Trait.SURROGATES) && !to.has(Trait.SURROGATES) && to.kind() != Kind.BYTES) {
            return between(from.without(Trait.SURROGATES), to, readings)
                    .map(rest -> ((Conversion) TextConversions::requireNoSurrogates).then(rest));
        }
        if (from.has(Trait.UNCHECKED)) {
            Conversion check = to.kind() == Kind.BYTES ? Conversion.NONE : TextConversions::requireUtf8;
            return between(from.without(Trait.UNCHECKED), to, readings).map(check::then);
        }
        if (from.has(Trait.YEAR) && !to.has(Trait.YEAR)) {
            return between(from.without(Trait.YEAR), to, readings)
                    .map(rest -> ((Conversion) Conversions::zeroYearAsNumber).then(rest));
        }
        if (from.has(Trait.WRITTEN)) {
            Conversion read = from.has(Trait.DOCUMENT)
                    ? DocumentValues.into(to, readings)
                    : readings.notation().into(to, readings);
            boolean flag = to.kind().isNumber() && (from.isFlag() || to.isFlag());
            return Optional.ofNullable(read)
                    .map(rest -> flag ? ((Conversion) Conversions::truthAsDigit).then(rest) : rest);
        }
        if (to.has(Trait.DYNAMIC)) {
            return Optional.of(DynamicValues.into(from, to, readings));
        }
        if (from.has(Trait.DYNAMIC)) {
            return Optional.of(DynamicValues.outOf(from, to, readings));
        }
        if (from.isSameAs(to) && to.kind() != Kind.ENUM) {
            return Optional.of(Conversion.NONE);
        }
        return Optional.ofNullable(of(from, to, readings));
    }

    /** For the text of a scalar within a JSON value, where the type is not text. */
    public static Conversion ofJsonScalar(ColumnType to) {
        Conversion exact = between(ColumnType.of(Kind.TEXT, Trait.NUL, Trait.WRITTEN), to, ValueSettings.DEFAULT)
                .orElseThrow();
        boolean floating = to.kind() == Kind.FLOAT || to.kind() == Kind.DOUBLE;
        return cell -> {
            // The conversion goes by way of a decimal, which has one zero.
            if (!floating || !cell.text().equals("-0.0")) {
                exact.apply(cell);
            }
        };
    }

    /** MySQL writes the year zero as 0000, and would take a plain 0 for the year 2000. */
    private static void zeroYearAsNumber(Cell cell) {
        if (cell.at(0) == '0') {
            cell.set("0");
        }
    }

    /** Turns the words true and false into 1 and 0, and leaves any other text as it is. */
    public static void truthAsDigit(Cell cell) {
        if (cell.length() == 4 && cell.text().equalsIgnoreCase("true")) {
            cell.set("1");
        } else if (cell.length() == 5 && cell.text().equalsIgnoreCase("false")) {
            cell.set("0");
        }
    }

    static @Nullable Conversion of(ColumnType from, ColumnType to, ValueSettings readings) {
        Kind source = from.kind();
        boolean text = source.isText();
        boolean numeric = text || source.isNumber() || source == Kind.BOOLEAN || source == Kind.BITS;
        return switch (to.kind()) {
            case BOOLEAN, INTEGER, DECIMAL, FLOAT, DOUBLE -> numeric ? NumberConversions.between(from, to) : null;
            case BITS -> numeric ? NumberConversions.toBits(from, to) : null;
            case DATE, TIMESTAMP, INSTANT ->
                text || source.hasDate() ? DateConversions.between(from, to, readings) : null;
            case TIME, INTERVAL ->
                text || source == Kind.TIME || source == Kind.INTERVAL ? TimeConversions.to(from, to) : null;
            case TEXT -> TextConversions.render(from, to).then(TextConversions.fit(from, to));
            case ENUM -> TextConversions.render(from, to).then(TextConversions.label(to));
            case BYTES -> {
                Conversion packed = source == Kind.UUID || (text && to.size() == 16)
                        ? TextConversions::uuidAsBytes
                        : Conversion.NONE;
                yield text || source == Kind.BYTES || source == Kind.JSON || source == Kind.UUID
                        ? packed.then(TextConversions.fitBytes(to))
                        : null;
            }
            case UUID ->
                text || source == Kind.UUID
                        ? TextConversions::uuid
                        : source == Kind.BYTES ? TextConversions::bytesAsUuid : null;
            case JSON ->
                text || source == Kind.JSON
                        ? JsonValues.to(from, to)
                        : source == Kind.OTHER && from.element() != null
                                ? ArrayValues.toJson(from).then(JsonValues.to(from, to))
                                : null;
            case OTHER ->
                source == Kind.JSON && to.element() != null
                        ? ArrayValues.fromJson(to)
                        : readsWithoutRounding(from, to)
                                ? TextConversions.fit(from, to)
                                        .then(TextConversions.fitBytes(to))
                                        .then(TimeConversions.fitWithin(to))
                                : null;
        };
    }

    private static String unqualified(ColumnType type) {
        return type.declared().replaceFirst("^(\"[^\"]*\"|[^\".(]*)\\.", "");
    }

    /** The server parses these, and a modifier or another element type could round in silence. */
    private static boolean readsWithoutRounding(ColumnType from, ColumnType to) {
        String declared = to.declared();
        if (from.kind() != Kind.OTHER) {
            return from.kind().isText()
                    && !declared.contains("(")
                    && !declared.matches("(interval|date|real|timestamp|name\\[|\"char\"\\[).*");
        }
        if (from.has(Trait.CUSTOM) && to.has(Trait.CUSTOM) && unqualified(from).equals(unqualified(to))) {
            // The same type of a database's own, such as an array of an enum, in another schema.
            return true;
        }
        String bare = from.declared().replaceAll("\\(.*?\\)", "");
        boolean anyArray = declared.matches("(text|character varying)\\[]") && bare.endsWith("[]");
        boolean integers = (bare + declared).matches("((smallint|integer|bigint)\\[]){2}");
        return declared.equals(from.declared()) || declared.equals(bare) || anyArray || integers;
    }
}
