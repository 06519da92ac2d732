package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A foreign key.
 *
 * @param name unique among the child's keys
 * @param child the table that has the key
 * @param parent the table that it refers to
 * @param actsOnDelete whether deleting a referenced row deletes or changes the rows that refer to it
 * @param actsOnUpdate the same, for a change of the referenced values
 */
public record ForeignKey(
        String name,
        TableName child,
        List<String> childColumns,
        TableName parent,
        List<String> parentColumns,
        boolean actsOnDelete,
        boolean actsOnUpdate) {

    /** Which of a key's two tables a catalog is asked about. */
    public enum Side {
        CHILD,
        PARENT
    }

    public boolean selfReferring() {
        return child.equals(parent);
    }

    /** Returns true if a rule such as CASCADE or SET NULL changes the referring rows. */
    public static boolean acts(String rule) {
        return !rule.equals("RESTRICT") && !rule.equals("NO ACTION");
    }

    /** Puts keys together from a catalog's list, which has one entry for each column, in order. */
    public static List<ForeignKey> join(List<ForeignKey> parts) {
        Map<List<Object>, ForeignKey> keys = new LinkedHashMap<>();
        parts.forEach(part -> keys.merge(
                List.of(part.child, part.parent, part.name),
                part,
                (key, next) -> new ForeignKey(
                        key.name,
                        key.child,
                        Stream.concat(key.childColumns.stream(), next.childColumns.stream())
                                .toList(),
                        key.parent,
                        Stream.concat(key.parentColumns.stream(), next.parentColumns.stream())
                                .toList(),
                        key.actsOnDelete,
                        key.actsOnUpdate)));
        return List.copyOf(keys.values());
    }
}
