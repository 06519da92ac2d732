package io.rowferry.cli.running;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.validation.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch's {@code select} finds in its source.
 *
 * @param tables those that get a task
 * @param leftOut those that a glob of {@code include} matches, and that get none
 * @param problem why there may be more tables than the login can see, if there may
 */
public record Discovered(
        List<TableName> tables,
        List<LeftOut> leftOut,
        @Nullable Problem problem) {
    public record LeftOut(String table, String why) {
        @Override
        public String toString() {
            return table + ": " + why;
        }
    }
}
