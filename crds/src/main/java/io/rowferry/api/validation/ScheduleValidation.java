package io.rowferry.api.validation;

import io.rowferry.api.schedule.Slots;
import io.rowferry.api.spec.Retry;
import io.rowferry.api.spec.Schedule;
import io.rowferry.api.spec.Target;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.variables.Variables;

/** Checks when a task runs, and how its runs follow one another. */
final class ScheduleValidation {
    private static final int MAX_RETRIES = 100;

    private ScheduleValidation() {}

    static void check(TaskSpec task, Findings found) {
        found.refuseIf(
                task.afterOrDefault().stream().anyMatch(entry -> (entry.task() == null) == (entry.batch() == null)),
                "Each entry of after takes exactly one of task and batch.");
        Retry retry = task.retryOrDefault();
        found.refuseIf(
                retry.limitOrDefault() < 0 || retry.limitOrDefault() > MAX_RETRIES,
                "retry.limit must be between 0 and " + MAX_RETRIES + ".");
        found.parse("retry.wait", retry::waitOrDefault);
        found.notBlank("resourceGroup", task.resourceGroup());
        Schedule schedule = task.schedule();
        if (schedule != null) {
            int before = found.list().size();
            found.zone("schedule.timeZone", schedule.timeZone());
            if (found.list().size() == before) {
                found.parse("schedule", () -> Slots.of(schedule));
            }
        }
        Target target = task.target();
        if (target != null) {
            boolean tablePerSlot = TargetValidation.isPerSlot(target);
            found.refuseIf(
                    tablePerSlot && target.create() == Target.Create.UP_FRONT,
                    "target.create: UpFront cannot make a table whose name depends on the slot. Use IfMissing.");
            found.refuseIf(
                    task.runsInParallel()
                            && target.mode() != Target.Mode.APPEND
                            && !tablePerSlot
                            && !Variables.usesTime(target.overwriteWhere()),
                    "schedule.selfDependency: Parallel would let two runs write the same rows. It needs an Append, or a time variable in target.overwriteWhere or the target's name. Otherwise use Serial.");
        }
    }
}
