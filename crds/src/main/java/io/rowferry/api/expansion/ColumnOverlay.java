package io.rowferry.api.expansion;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.Columns;
import io.rowferry.api.spec.Mask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lays a mapping's {@code columns} over its batch's. Other fields replace what they inherit, but these say which values
 * stay in the source, so a mapping that only tailors its table must not lose any of them.
 */
final class ColumnOverlay {
    private static final Columns NONE = new Columns(null, null, null, null, null, null, null);

    private final Columns batch;
    private final Columns mapping;

    /** A null {@code mapping} inherits everything. */
    ColumnOverlay(@Nullable Columns batch, @Nullable Columns mapping) {
        this.batch = requireNonNullElse(batch, NONE);
        // As elsewhere, an empty object means that the inherited entries are not wanted.
        this.mapping = NONE.equals(mapping)
                ? new Columns(null, List.of(), null, null, null, null, null)
                : requireNonNullElse(mapping, NONE);
    }

    /** The task's columns; null if it has nothing to say of them. */
    @Nullable
    Columns result() {
        // Not every table has the columns that a batch excludes. Planning checks that some table does.
        List<String> ifPresent = new ArrayList<>(batch.excludeIfPresentOrDefault());
        ifPresent.addAll(batch.excludeOrDefault());
        ifPresent.addAll(mapping.excludeIfPresentOrDefault());

        Set<String> excluded = folded(
                Stream.concat(mapping.excludeOrDefault().stream(), mapping.excludeIfPresentOrDefault().stream()));
        Map<String, Columns.Entry> replacing = new HashMap<>();
        mapping.mapOrDefault().forEach(entry -> replacing.putIfAbsent(fold(target(entry)), entry));
        // The order decides where a column stands in a new table, so a replacement takes the old entry's place.
        List<Columns.Entry> map = new ArrayList<>();
        Set<Columns.Entry> placed = new HashSet<>();
        for (Columns.Entry entry : batch.mapOrDefault()) {
            Columns.Entry replacement = replacing.get(fold(target(entry)));
            if (replacement != null) {
                if (placed.add(replacement)) {
                    map.add(replacement);
                }
            } else if (List.of().equals(mapping.map())) {
                if (hides(entry)) {
                    ifPresent.add(target(entry));
                }
            } else if (!excluded.contains(fold(requireNonNullElse(entry.from(), target(entry))))) {
                map.add(entry);
            }
        }
        mapping.mapOrDefault().stream().filter(entry -> !placed.remove(entry)).forEach(map::add);

        // The first rule that matches a column counts, so the mapping's come before the batch's.
        List<Mask> masks = new ArrayList<>(mapping.maskIfPresentOrDefault());
        masks.addAll(batch.allMasks());

        Columns result = new Columns(
                mapping.match() == null ? batch.match() : mapping.match(),
                nullIfEmpty(map),
                nullIfEmpty(mapping.excludeOrDefault()),
                nullIfEmpty(ifPresent),
                nullIfEmpty(mapping.maskOrDefault()),
                nullIfEmpty(masks),
                mapping.names() == null ? batch.names() : mapping.names());
        return result.equals(NONE) ? null : result;
    }

    /**
     * A column that the batch hides, and that the mapping renames or gives a type. That would copy it in clear, which
     * only a bare {@code {from: NAME}} asks for.
     */
    Optional<String> exposed() {
        Set<String> hidden = folded(
                batch.mapOrDefault().stream().filter(ColumnOverlay::hides).map(ColumnOverlay::target));
        mapping.mapOrDefault().stream()
                .filter(entry -> entry.from() != null
                        && entry.type() == null
                        && fold(entry.from()).equals(fold(target(entry))))
                .forEach(entry -> hidden.remove(fold(target(entry))));
        return mapping.mapOrDefault().stream()
                .flatMap(entry -> Stream.ofNullable(entry.from()))
                .filter(from -> hidden.contains(fold(from)))
                .findFirst();
    }

    /** An expression or a constant takes the place of the source's column with its name. */
    private static boolean hides(Columns.Entry entry) {
        return entry.to() != null && (entry.expression() != null || entry.value() != null);
    }

    private static String target(Columns.Entry entry) {
        return requireNonNullElse(entry.to(), requireNonNullElse(entry.from(), ""));
    }

    private static Set<String> folded(Stream<String> names) {
        return names.map(ColumnOverlay::fold).collect(Collectors.toCollection(HashSet::new));
    }

    /** A run matches names whatever their case, spaces, dashes and underscores. */
    private static String fold(String name) {
        return name.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
    }

    private static <T> @Nullable List<T> nullIfEmpty(List<T> list) {
        return list.isEmpty() ? null : list;
    }
}
