package io.rowferry.api.validation;

import io.rowferry.api.spec.Columns;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.Mask;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks {@code columns}, as far as that needs no table. */
final class ColumnsValidation {
    private ColumnsValidation() {}

    static void check(Columns columns, @Nullable ConnectionSpec source, Findings found) {
        masks("columns.mask", columns.maskOrDefault(), found);
        masks("columns.maskIfPresent", columns.maskIfPresentOrDefault(), found);
        found.refuseIf(
                source != null
                        && source.maskKey() == null
                        && columns.allMasks().stream().anyMatch(Mask::hashes),
                "columns.mask with Hash or Email needs a key. Give the source's SyncConnection a maskKey: {secretName: NAME}.");
        found.refuseIf(
                columns.matchOrDefault() == Columns.Match.EXPLICIT
                        && columns.mapOrDefault().isEmpty(),
                "columns.match is Explicit, but columns.map names no column.");
        Set<String> written = new HashSet<>();
        for (int i = 0; i < columns.mapOrDefault().size(); i++) {
            Columns.Entry entry = columns.mapOrDefault().get(i);
            String field = "columns.map[" + i + "]";
            found.refuseIf(
                    Stream.of(entry.from(), entry.position(), entry.value(), entry.expression())
                                    .filter(Objects::nonNull)
                                    .count()
                            != 1,
                    field + " takes exactly one of from, position, value and expression.");
            found.refuseIf(entry.position() != null && entry.position() < 1, field + ".position counts from 1.");
            String to = entry.to() == null ? entry.from() : entry.to();
            found.refuseIf(to == null, field + ".to is missing. Name the target's column.");
            found.refuseIf(to != null && !written.add(to), field + " writes '" + to + "' a second time. Keep one.");
            found.notBlank(field + ".to", entry.to());
            found.notBlank(field + ".expression", entry.expression());
            found.notBlank(field + ".type", entry.type());
        }
    }

    private static void masks(String list, List<Mask> rules, Findings found) {
        for (int i = 0; i < rules.size(); i++) {
            Mask rule = rules.get(i);
            String field = list + "[" + i + "]";
            found.refuseIf(
                    rule.name() == null || rule.name().isBlank(),
                    field + ".name is missing. Give a column's name or a glob.");
            found.refuseIf(
                    (rule.with() == null) == (rule.value() == null), field + " takes exactly one of with and value.");
        }
    }
}
