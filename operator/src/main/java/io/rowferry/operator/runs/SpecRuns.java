package io.rowferry.operator.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.expansion.Names;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.status.OpenRun;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs a task with no schedule when it is created, and after an edit that leaves it something to do. An edit never
 * repeats work that is done: that would double an Append's rows, and overwrite a target that has gone live since.
 */
final class SpecRuns {
    private SpecRuns() {}

    static void open(Books books) {
        String id = id(books.task);
        String work = work(books.task.spec());
        boolean lostItsSchedule = books.schedule != null && books.newestSuccess != null;
        if (!id.equals(books.specRun) && !lostItsSchedule) {
            boolean appends = books.policy.appendsAgain();
            boolean sameWork = work.equals(books.specWork);
            if ((appends || sameWork) && books.open.stream().anyMatch(run -> run.attempts() > 0)) {
                // Whether the work is done shows when that run has ended.
                return;
            }
            boolean queued = books.open.removeIf(run -> run.cause() == OpenRun.Cause.SPEC && run.job() == null);
            if (appends && books.newestSuccess != null) {
                books.notices.add(
                        new Notice(
                                false,
                                "NotRepeated",
                                "The edit causes no run, since this Append has added its rows. To add more, ask for rowferry.io/run-now."));
            } else if ((!sameWork || queued || books.failedRun != null) && !books.has(id)) {
                books.open.add(OpenRun.queued(id, OpenRun.Cause.SPEC, books.slotOfRequest(books.now), books.now));
                books.failedRun = null;
            }
        }
        books.specRun = id;
        books.specWork = work;
    }

    /** Passes over an edit that has not led to a run yet, so that it leads to none after {@code cancel}. */
    static void cancel(Books books) {
        boolean everInForce = books.specRun != null || books.schedule != null;
        if (books.task.spec().schedule() != null || !everInForce) {
            return;
        }
        String id = id(books.task);
        String work = work(books.task.spec());
        if (books.specRun != null
                && !work.equals(books.specWork)
                && books.failedRun == null
                && !(books.policy.appendsAgain() && books.newestSuccess != null)) {
            // The edit's work counts as failed, so that retry-failed or a later edit still does it.
            books.failedRun = OpenRun.queued(id, OpenRun.Cause.SPEC, books.slotOfRequest(books.now), books.now);
        }
        books.specRun = id;
        books.specWork = work;
    }

    /** The run that this very decision has opened for the spec, if any. */
    static Optional<OpenRun> justOpened(Books books) {
        List<OpenRun> stored = books.task.status().ledgerOrEmpty().openRuns();
        return books.open.stream()
                .filter(run -> run.cause() == OpenRun.Cause.SPEC
                        && run.attempts() == 0
                        && stored.stream().noneMatch(old -> old.id().equals(run.id())))
                .findFirst();
    }

    /** Targets remember it, so that a rebuilt cluster finds the run done. Suspending the task is no edit. */
    private static String id(TaskView task) {
        ObjectNode spec = Json.MAPPER.<ObjectNode>valueToTree(task.spec()).without("suspend");
        return "spec:" + Names.hash(task.name() + "\0" + Json.write(Json.MAPPER.convertValue(spec, TaskSpec.class)));
    }

    /** Stands for which rows go where, and not for how they get there. */
    private static String work(TaskSpec task) {
        ObjectNode spec = Json.MAPPER
                .<ObjectNode>valueToTree(task)
                .retain("source", "target", "columns", "incremental", "variables", "select", "mappings");
        spec.withObjectProperty("source").remove(List.of("fetchSize", "splitBy", "snapshot"));
        return Names.hash(Json.write(Json.MAPPER.convertValue(spec, Map.class)));
    }
}
