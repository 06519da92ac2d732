package io.rowferry.engine.table;

import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column's type.
 *
 * @param size the size, in the unit that its {@link Kind} gives; 0 if there is no limit
 * @param scale the digits after the point. For a float, a scale and a size of 0 mean that it is not rounded.
 * @param engine the dialect that {@code declared} belongs to
 * @param declared the type as that dialect writes it
 * @param element the type of the elements, for an array or a list of numbers, booleans, texts or UUIDs
 */
public record ColumnType(
        Kind kind,
        long size,
        int scale,
        Set<Trait> traits,
        List<String> labels,
        String engine,
        String declared,
        @Nullable ColumnType element) {
    /** Text of any length, with any character. */
    public static final ColumnType ANY_TEXT = of(Kind.TEXT, Trait.NUL);

    public static ColumnType of(Kind kind, long size, int scale, Trait... traits) {
        return new ColumnType(
                kind, size, scale, Set.of(traits), List.of(), "", kind.name().toLowerCase(Locale.ROOT), null);
    }

    public static ColumnType of(Kind kind, Trait... traits) {
        return of(kind, 0, 0, traits);
    }

    public ColumnType declaredAs(String engine, String declared) {
        return new ColumnType(kind, size, scale, traits, labels, engine, declared, element);
    }

    public ColumnType withLabels(List<String> labels) {
        return new ColumnType(kind, size, scale, traits, List.copyOf(labels), engine, declared, element);
    }

    /**
     * Returns this type with the given element type. If {@link #element} does not allow that kind, it returns this type
     * unchanged.
     */
    public ColumnType holding(ColumnType each) {
        boolean plain =
                each.kind.isNumber() || each.kind == Kind.BOOLEAN || each.kind == Kind.TEXT || each.kind == Kind.UUID;
        return plain ? new ColumnType(kind, size, scale, traits, labels, engine, declared, each) : this;
    }

    public ColumnType with(Trait... more) {
        Set<Trait> all = new HashSet<>(traits);
        all.addAll(List.of(more));
        return new ColumnType(kind, size, scale, Set.copyOf(all), labels, engine, declared, element);
    }

    public ColumnType without(Trait... fewer) {
        Set<Trait> rest = new HashSet<>(traits);
        List.of(fewer).forEach(rest::remove);
        return new ColumnType(kind, size, scale, Set.copyOf(rest), labels, engine, declared, element);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether it is meant for true and false. MySQL's type for them is a number. */
    public boolean isFlag() {
        return kind == Kind.BOOLEAN || declared.equals("tinyint(1)");
    }

    /** Whether both are one type of one engine, with the same modifiers. */
    public boolean isSameAs(ColumnType other) {
        return !engine.isEmpty() && equals(other);
    }

    /** The least value of an integer type. */
    public BigInteger min() {
        return has(Trait.UNSIGNED)
                ? BigInteger.ZERO
                : BigInteger.ONE.shiftLeft((int) size - 1).negate();
    }

    /** The greatest value of an integer type. */
    public BigInteger max() {
        return BigInteger.ONE
                .shiftLeft((int) size - (has(Trait.UNSIGNED) ? 0 : 1))
                .subtract(BigInteger.ONE);
    }

    /** Whether this type is of the other's kind, and has room for each of its values. */
    public boolean covers(ColumnType other) {
        if (kind != other.kind) {
            return kind == Kind.DOUBLE && other.kind == Kind.FLOAT && size == 0;
        }
        boolean longEnough = size == 0 || (other.size != 0 && size >= other.size);
        return switch (kind) {
            case INTEGER -> min().compareTo(other.min()) <= 0 && max().compareTo(other.max()) >= 0;
            case DECIMAL ->
                size == 0 || (other.size != 0 && scale >= other.scale && size - scale >= other.size - other.scale);
            case TEXT, BYTES -> longEnough && (!has(Trait.FIXED) || other.has(Trait.FIXED));
            case ENUM -> has(Trait.MANY) == other.has(Trait.MANY) && labels.containsAll(other.labels);
            case TIME, TIMESTAMP, INSTANT -> scale >= other.scale;
            default -> isSameAs(other);
        };
    }

    /** Cheaper than a record's generated method, which is also slow to start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnType type
                && kind == type.kind
                && size == type.size
                && scale == type.scale
                && traits.equals(type.traits)
                && labels.equals(type.labels)
                && engine.equals(type.engine)
                && declared.equals(type.declared)
                && Objects.equals(element, type.element);
    }

    @Override
    public int hashCode() {
        return declared.hashCode();
    }
}
