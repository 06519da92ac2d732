package io.rowferry.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.Mask;
import io.rowferry.engine.connector.StructurePlan;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import io.rowferry.engine.value.Conversion;
import io.rowferry.engine.value.Conversions;
import io.rowferry.engine.value.DirtyValue;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One rule of {@code columns.mask}, applied to one column of the source.
 *
 * @param key null unless the rule hashes
 */
public record ColumnMask(Mask rule, Column source, @Nullable KeyedHash key) {
    /** Fails if the rule cannot hide a column of this type. {@code name} is what messages call the column. */
    static ColumnMask of(ResolvedTask task, Mask rule, Column source, String name) {
        if (!rule.hashes()) {
            return new ColumnMask(rule, source, null);
        }
        if (task.maskKey() == null) {
            throw task.refuse(
                    Reason.SECRET_MISSING,
                    "columns.mask hashes '" + name
                            + "', but the source's mask key is missing or empty. Put a long, random text in the Secret that maskKey names.");
        }
        ColumnMask mask = new ColumnMask(rule, source, task.maskKey());
        if (!mask.suits(mask.type())) {
            throw mask.unsuitable(task, name, source.type());
        }
        return mask;
    }

    private boolean suits(ColumnType type) {
        return switch (type.kind()) {
            case TEXT -> true;
            case BYTES, UUID -> rule.with() == Mask.Method.HASH;
            default -> type.kind() == Kind.OTHER && type.has(Trait.DYNAMIC);
        };
    }

    private Failure unsuitable(ResolvedTask task, String name, ColumnType type) {
        return task.refuse(
                Reason.COLUMN_MISMATCH,
                "the rule '" + rule.name() + "' of columns.mask matches '" + name + "', which is " + type.declared()
                        + (rule.with() == Mask.Method.HASH
                                ? ". Hash is for text, bytes and UUIDs."
                                : ". Email is for text.")
                        + " Give that column a rule of its own, with Clear or a value, or exclude it.");
    }

    /** The type of the masked values. A file's values are text, whatever type they all happen to look like. */
    ColumnType type() {
        return source.type().has(Trait.WRITTEN) && !clears() ? ColumnType.ANY_TEXT : source.type();
    }

    boolean clears() {
        return rule.with() == Mask.Method.CLEAR;
    }

    /**
     * Returns true if different values of the source will almost certainly still differ after they are masked into a
     * column of this type.
     */
    boolean keepsDistinct(ColumnType to) {
        return rule.hashes() && shape(to).identifiesRows();
    }

    /**
     * Describes the hashes that a column of this type gets. It is empty if the rule does not hash. MySQL's collations do
     * not count as loose, because a foreign key that is copied from there always compares exactly, masked or not.
     */
    public Optional<StructurePlan.Hashing> hashing(ColumnType to) {
        boolean loose = !source.type().engine().equals("mysql")
                && (source.type().has(Trait.CUSTOM)
                        || !requireNonNullElse(source.collation(), "BINARY").equals("BINARY"));
        return rule.hashes()
                ? Optional.of(new StructurePlan.Hashing(shape(to).toString(), !loose, keepsDistinct(to)))
                : Optional.empty();
    }

    private HashShape shape(ColumnType to) {
        return HashShape.of(rule, type(), to);
    }

    /** Returns a text that changes whenever the same value would be masked in another way. */
    String fingerprint() {
        if (key == null) {
            return clears() ? "Clear" : "value " + rule.value();
        }
        return describe() + " " + shape(ColumnType.ANY_TEXT).length() + " " + key.fingerprint();
    }

    /** Returns a short name for the rule, for use in messages. */
    public String describe() {
        return rule.with() == null
                ? "'" + rule.value() + "'"
                : switch (rule.with()) {
                    case HASH -> "Hash";
                    case EMAIL -> "Email";
                    case CLEAR -> "Clear";
                };
    }

    /** Fails unless rows can be told apart by this column of the target's key. */
    void requireFitForKey(ResolvedTask task, Column to, boolean matchesOldRows) {
        if (!rule.hashes()) {
            throw task.refuse(
                    Reason.KEY_MISSING,
                    "columns.mask gives all rows one value in '" + to.name()
                            + "', which is part of the key. Mask it with Hash, or name another key in target.key.");
        }
        // Within one run a repeated hash is found as a duplicate key, but a later run would replace the other row.
        boolean cutByTarget = !to.type().has(Trait.FIXED)
                && shape(to.type()).length() < shape(ColumnType.ANY_TEXT).length();
        if (matchesOldRows && (cutByTarget || !keepsDistinct(to.type()))) {
            throw task.refuse(
                    Reason.KEY_MISSING,
                    "the key's column '" + to.name()
                            + "' is so narrow that two rows could get one hash, and one would be lost. Widen it to "
                            + (rule.with() == Mask.Method.EMAIL ? 2 : 1) * HashShape.FULL_LENGTH
                            + " characters, name another key in target.key, or use an Overwrite.");
        }
    }

    /** Returns the conversion that masks a value of the source and fits it to the target's column. */
    Conversion into(ResolvedTask task, Column to) {
        if (clears()) {
            if (!to.nullable()) {
                throw task.refuse(
                        Reason.COLUMN_MISMATCH,
                        "columns.mask clears '" + to.name()
                                + "', which is NOT NULL in the target. Let it be NULL there, or mask it with a value.");
            }
            return Cell::setNull;
        }
        if (key == null) {
            return constant(task, to);
        }
        if (!suits(to.type())) {
            throw unsuitable(task, to.name(), to.type());
        }
        HashShape shape = shape(to.type());
        if (shape.length() < 1) {
            throw task.refuse(
                    Reason.COLUMN_MISMATCH,
                    "the column '" + to.name()
                            + "' is too narrow for an address under example.invalid. Mask it with Hash.");
        }
        KeyedHash hash = key;
        return plainForm(task)
                .then(cell -> cell.set(shape.write(hash.of(cell))))
                .then(Conversions.between(shape.type(), to.type(), task.readings())
                        .orElseThrow(() -> unsuitable(task, to.name(), to.type())));
    }

    /**
     * Returns a conversion that gives equal values the same bytes before they are hashed, whichever column or file they
     * come from.
     */
    private Conversion plainForm(ResolvedTask task) {
        ColumnType from = source.type();
        if (type().kind() == Kind.UUID) {
            return cell -> cell.set(cell.text().toLowerCase(Locale.ROOT));
        }
        if (type().kind() != Kind.TEXT || from.has(Trait.DYNAMIC)) {
            return Conversion.NONE;
        }
        ColumnType text = from.has(Trait.FIXED) ? ColumnType.ANY_TEXT.with(Trait.FIXED) : ColumnType.ANY_TEXT;
        return Conversions.between(from, text, task.readings()).orElseThrow();
    }

    private Conversion constant(ResolvedTask task, Column to) {
        Cell constant = new Cell();
        constant.set(requireNonNull(rule.value()).getBytes(UTF_8));
        if (source.type().isFlag() && to.type().kind().isNumber()) {
            Conversions.truthAsDigit(constant);
        }
        try {
            Conversions.between(ColumnType.ANY_TEXT, to.type(), task.readings())
                    .orElseThrow(() -> new DirtyValue(
                            "no text can be stored as " + to.type().declared()))
                    .apply(constant);
        } catch (DirtyValue e) {
            throw task.refuse(
                    Reason.COLUMN_MISMATCH,
                    "the value that columns.mask gives '" + to.name() + "' does not suit it: " + e.getMessage() + ".");
        }
        return cell -> cell.set(constant);
    }

    /** Replaces a value before a digest of its row is stored. Without this, a guess could be tested against the digest. */
    public Conversion beforeDigest() {
        KeyedHash hash = key;
        return hash == null ? cell -> cell.set("") : cell -> cell.set(hash.of(cell));
    }
}
