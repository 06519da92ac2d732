package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A foreign key, as the table that it refers to sees it.
 *
 * @param child the table that has the key
 * @param selfReferring whether the child is the referenced table itself
 * @param actsOnDelete whether deleting a referenced row deletes or changes the rows that refer to it
 * @param actsOnUpdate the same, for a change of the referenced values
 */
public record ForeignKey(
        TableName child,
        List<String> childColumns,
        List<String> parentColumns,
        boolean selfReferring,
        boolean actsOnDelete,
        boolean actsOnUpdate) {

    /** Whether a rule, as SQL words it, changes the referring rows. */
    public static boolean acts(String rule) {
        return !rule.equals("RESTRICT") && !rule.equals("NO ACTION");
    }

    /** Joins the parts of keys that a catalog lists column by column, in order, each under its key's identity. */
    public static List<ForeignKey> join(List<Map.Entry<String, ForeignKey>> parts) {
        Map<List<Object>, ForeignKey> keys = new LinkedHashMap<>();
        parts.forEach(part -> keys.merge(
                List.of(part.getValue().child(), part.getKey()),
                part.getValue(),
                (key, next) -> new ForeignKey(
                        key.child,
                        Stream.concat(key.childColumns.stream(), next.childColumns.stream())
                                .toList(),
                        Stream.concat(key.parentColumns.stream(), next.parentColumns.stream())
                                .toList(),
                        key.selfReferring,
                        key.actsOnDelete,
                        key.actsOnUpdate)));
        return List.copyOf(keys.values());
    }
}
