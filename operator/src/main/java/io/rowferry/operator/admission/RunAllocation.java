package io.rowferry.operator.admission;

import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.spec.Databases;
import io.rowferry.api.spec.Source;
import io.rowferry.api.spec.TaskSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A run's concurrency and the permits that it takes. The concurrency is lowered to fit the limits, but never just to
 * fit what is free right now.
 */
public record RunAllocation(int concurrency, List<PermitRequest> needs) {
    /** Empty if the limits have no room even for one reader and one writer. */
    public static Optional<RunAllocation> of(TaskSpec task, NamedConnection source, NamedConnection target) {
        int writers = Databases.writers(task, target.spec());
        for (int readers = mostReaders(task, source); readers > 0; readers--) {
            // Several readers need one more connection, which holds their snapshot.
            int reading = readers == 1 ? 1 : readers + 1;
            List<PermitRequest> needs = Stream.concat(source.withStorage(), target.withStorage())
                    .distinct()
                    .map(connection -> PermitRequest.connections(
                            connection,
                            (serves(connection, source) ? reading : 0) + (serves(connection, target) ? writers : 0)))
                    .toList();
            if (needs.stream().allMatch(need -> need.amount() <= need.limit())) {
                return Optional.of(new RunAllocation(readers, needs));
            }
        }
        return Optional.empty();
    }

    private static boolean serves(NamedConnection connection, NamedConnection end) {
        return end.withStorage().anyMatch(connection::equals);
    }

    /** Returns the connection whose limit is too low, if {@link #of} finds no allocation. */
    public static NamedConnection tightest(NamedConnection source, NamedConnection target) {
        return source.withStorage()
                .filter(connection ->
                        serves(connection, target) && connection.spec().maxConnectionsOrDefault() < 2)
                .findFirst()
                .orElse(source);
    }

    public RunAllocation and(List<PermitRequest> more) {
        return new RunAllocation(
                concurrency, Stream.concat(needs.stream(), more.stream()).toList());
    }

    /** Where a snapshot cannot be shared, permits for more readers would lie idle. */
    private static int mostReaders(TaskSpec task, NamedConnection source) {
        boolean single = task.source() == null || task.source().snapshotOrDefault() == Source.Snapshot.SINGLE;
        return Databases.readsAlone(source.spec().type()) && single ? 1 : task.concurrencyOrDefault();
    }

    /** The amounts by resource, as a Job records them. */
    public static Map<String, Integer> permits(List<PermitRequest> needs) {
        return needs.stream().collect(Collectors.toMap(PermitRequest::resource, PermitRequest::amount));
    }
}
