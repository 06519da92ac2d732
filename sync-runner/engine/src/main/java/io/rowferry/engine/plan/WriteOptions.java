package io.rowferry.engine.plan;

import static java.util.stream.Collectors.toSet;

import io.rowferry.api.spec.DirtyRows;
import io.rowferry.api.spec.Target;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.table.Trait;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Works out the {@link Option}s of a load, from the task's spec and from what its conversions do to the key. */
final class WriteOptions {
    private WriteOptions() {}

    /**
     * Returns the options that do not depend on how the rows are read.
     *
     * @param key the fields of the key
     * @param proven whether no two of the source's rows have the same key
     */
    static Set<Option> of(ResolvedTask task, Table target, List<TransferPlan.Field> key, boolean proven) {
        Set<Option> options = EnumSet.noneOf(Option.class);
        Target spec = task.target();
        DirtyRows dirty = task.spec().dirtyRowsOrDefault();
        set(options, Option.CASCADE, spec.cascadeOrDefault());
        set(options, Option.TRUST_TRIGGERS, spec.triggersOrDefault() == Target.Triggers.TRUST);
        set(options, Option.DISABLE_TRIGGERS, spec.triggersOrDefault() == Target.Triggers.DISABLE);
        set(options, Option.SHARED, spec.sharedOrDefault());
        set(
                options,
                Option.KEEP_COLUMNS,
                spec.keepColumnsOrDefault().stream()
                        .anyMatch(name -> target.find(name).isPresent()));
        set(options, Option.TOLERANT, dirty.toleratesAny());
        set(options, Option.KEEP_REJECTS, dirty.fillsTable());
        set(options, Option.CHECKSUM, task.spec().check() == TaskSpec.Check.CHECKSUM);
        set(options, Option.INCREMENT, task.spec().readsIncrements());
        set(options, Option.EXACT_KEY, proven && key.stream().allMatch(WriteOptions::isExact));
        set(options, Option.STRICT_KEY, key.stream().anyMatch(WriteOptions::collationMayMerge));
        boolean enforced = isEnforced(target, key);
        set(options, Option.ENFORCED_KEY, enforced);
        set(options, Option.UNIQUE_KEYS, proven && enforced && key.stream().allMatch(WriteOptions::staysDistinct));
        return options;
    }

    static void set(Set<Option> options, Option option, boolean on) {
        if (on) {
            options.add(option);
        }
    }

    private static boolean isEnforced(Table target, List<TransferPlan.Field> key) {
        Set<String> names = key.stream().map(field -> field.target().name()).collect(toSet());
        return target.form() == Table.Form.TABLE
                && key.stream().noneMatch(field -> field.target().nullable())
                && target.keys().stream().anyMatch(other -> names.equals(Set.copyOf(other)));
    }

    /** Whether neither a conversion nor a collation can make two values equal. */
    private static boolean isExact(TransferPlan.Field field) {
        ColumnType from = field.pairing().sourceType();
        return field.pairing().constant() != null
                || (from.kind() == field.target().type().kind()
                        && (from.kind() == Kind.INTEGER || from.kind() == Kind.UUID)
                        && !from.has(Trait.DYNAMIC));
    }

    /** Whether different values stay different when converted. */
    private static boolean staysDistinct(TransferPlan.Field field) {
        ColumnType from = field.pairing().sourceType();
        ColumnType to = field.target().type();
        return isExact(field)
                || (field.pairing().mask() == null
                        && !from.has(Trait.DYNAMIC)
                        && (from.isSameAs(to) || isOneToOne(from, to)));
    }

    /** Padding can make values equal, unless they were padded already. So can parsing, since 1 and 01 are one number. */
    private static boolean isOneToOne(ColumnType from, ColumnType to) {
        return switch (from.kind()) {
            case TEXT -> to.kind() == Kind.TEXT && (from.has(Trait.FIXED) || !to.has(Trait.FIXED));
            // Bytes of another length than the column's are refused, and not padded.
            case BYTES ->
                to.kind() == Kind.BYTES || (to.kind() == Kind.UUID && from.has(Trait.FIXED) && from.size() == 16);
            case INTEGER -> to.kind() == Kind.DECIMAL || to.kind() == Kind.TEXT;
            case UUID -> to.kind() == Kind.BYTES || to.kind() == Kind.TEXT;
            case DECIMAL, DATE, TIMESTAMP, INSTANT -> from.kind() == to.kind();
            default -> false;
        };
    }

    /** Text compares by its collation, or by its type, as citext does. */
    private static boolean collationMayMerge(TransferPlan.Field field) {
        Column from = field.pairing().source();
        Column to = field.target();
        boolean byBytes = to.collation() == null && !to.type().has(Trait.CUSTOM);
        return from != null
                && to.type().kind() == Kind.TEXT
                && !byBytes
                && !(from.type().engine().equals(to.type().engine())
                        && (to.collation() == null
                                ? from.type().isSameAs(to.type())
                                : to.collation().equals(from.collation())));
    }
}
