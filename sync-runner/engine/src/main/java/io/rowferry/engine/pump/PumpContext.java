package io.rowferry.engine.pump;

import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.reject.Tolerance;
import io.rowferry.engine.verify.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * What the threads of one pump share.
 *
 * @param checksum null unless the task asks for one
 * @param fetchSize the most rows that a batch may have
 */
record PumpContext(
        TransferPlan transfer,
        OperationColumn operations,
        Increment increment,
        BatchQueue queue,
        Throttle throttle,
        Tolerance tolerance,
        @Nullable Checksum checksum,
        Progress progress,
        long fetchSize) {}
