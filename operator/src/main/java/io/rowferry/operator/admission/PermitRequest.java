package io.rowferry.operator.admission;

import io.rowferry.api.run.NamedConnection;

/** The permits that a run takes from one resource, which has {@code limit} of them. */
public record PermitRequest(String resource, int amount, int limit) {
    private static final String CONNECTION = "connection ";

    public static PermitRequest connections(NamedConnection connection, int amount) {
        return new PermitRequest(
                CONNECTION + connection.name(), amount, connection.spec().maxConnectionsOrDefault());
    }

    public static PermitRequest run(String group, int maxConcurrentRuns) {
        return new PermitRequest("resource group " + group, 1, maxConcurrentRuns);
    }

    /**
     * Describes the wait. The text does not say how many permits are free, because that would change with every run.
     */
    String describe() {
        return resource + (resource.startsWith(CONNECTION) ? " (maxConnections " : " (maxConcurrentRuns ") + limit
                + ")";
    }
}
