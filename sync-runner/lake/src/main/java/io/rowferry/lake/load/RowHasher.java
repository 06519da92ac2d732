package io.rowferry.lake.load;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.lake.scan.RowPosition;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Hashes rows so that two have the same hash only if the table would store the same values for them. */
final class RowHasher {
    private final List<NestedField> fields;
    private final StoredForm form;
    private final RowDigest digest;

    RowHasher(List<NestedField> fields) {
        this.fields = fields;
        form = new StoredForm(fields);
        digest = RowDigest.ofBytes(fields.size());
    }

    List<NestedField> fields() {
        return fields;
    }

    RowDigest.Hash ofNewRow(Cell[] row) {
        return digest.of(form.ofNewRow(row));
    }

    /** See {@link StoredForm#ofOldRows}. */
    Function<Record, RowDigest.Hash> ofOldRows(List<NestedField> read) {
        return form.ofOldRows(read).andThen(digest::of);
    }

    /** Returns a new row's entry for a sorter: its position, followed by its hash if it has one. */
    static byte[] entry(RowPosition position, RowDigest.@Nullable Hash hash) {
        byte[] rest = bytesIfPresent(hash);
        return position.followedBy(rest.length).put(rest).array();
    }

    /** Returns the bytes with which a sorter's entry ends. They are none if there is no hash. */
    static byte[] bytesIfPresent(RowDigest.@Nullable Hash hash) {
        return hash == null ? new byte[0] : hash.bytes();
    }

    static RowDigest.@Nullable Hash readIfPresent(ByteBuffer rest) {
        return rest.hasRemaining() ? new RowDigest.Hash(rest.getLong(), rest.getLong()) : null;
    }
}
