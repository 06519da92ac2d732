package io.rowferry.engine.connector;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.api.spec.Incremental;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Set;

/** The changes that a task's triggers log: of which table, under which key, and where. */
public record CaptureSpec(
        TriggerFootprint footprint, TableName table, List<Column> key, Set<Incremental.Change> operations) {}
